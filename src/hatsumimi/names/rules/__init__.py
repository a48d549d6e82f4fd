"""The rules that link two names. Each looks names up by a key, so that all of them take linear time."""
