"""From strings to flat arrays of morphemes."""
