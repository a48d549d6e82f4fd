"""The two papers' own methods, a folder each. `--method paper` chooses them."""
