"""Dictionaries for other tools, from a knowledge base. Start at `dictionary.build_dictionary`."""
