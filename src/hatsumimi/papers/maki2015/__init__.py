"""Maki et al. 2015: new names in a stream.

Section 3 is `detector`, with the edit distance in `nearest_title`; section 4.1 is `examples` and `training`. The pass
over the stream and its counts are those of the default method, in `hatsumimi.discovery`.
"""
