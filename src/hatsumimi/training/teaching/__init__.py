"""Teaching a model that is already trained, so that it keeps what it knew. Start at `teach.py`."""
