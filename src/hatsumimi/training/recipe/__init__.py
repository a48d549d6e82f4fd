"""Building every part of a model from nothing, as a recipe file says. Start at `build.py`."""
