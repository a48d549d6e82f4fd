"""IPADIC's part-of-speech ids (`pos-id.def`), as far as the code names them."""

COUNT = 69

SYMBOL, OPENING_BRACKET, CLOSING_BRACKET, FULL_STOP, COMMA = 4, 5, 6, 7, 9
FIRST_PARTICLE, LAST_PARTICLE, AUXILIARY = 13, 24, 25
ADJECTIVE, NOUN_PREFIX, VERB = 10, 30, 31
FIRST_NOUN, LAST_NOUN = 36, 67
VERBAL_NOUN, COMMON_NOUN = 36, 38
FIRST_PROPER_NOUN, LAST_PROPER_NOUN = 41, 47
NUMBER = 48
FIRST_SUFFIX, LAST_SUFFIX = 50, 58

COARSE_STARTS = (0, 1, 2, 3, 10, 13, 25, 26, 27, 31, 34, 36, 68)
"""The first id of each top-level part of speech, such as 記号, 助詞 or 名詞."""
