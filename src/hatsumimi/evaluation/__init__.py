"""Measuring models by the papers' protocols and on gold files."""
