"""Muramoto et al. 2011: the category of a name in its sentence.

Section 3.3 is here: the features and the choice in `perceptrons`, the governing verb in `verbs`, and the learning in
`training`. The default method shares the rest, so it is in `hatsumimi.training`: `links` for section 3.2, and
`patterns` and `word_graph` for sections 4 and 6.
"""
