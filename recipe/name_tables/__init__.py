"""Builds the tables of `hatsumimi.names`."""
