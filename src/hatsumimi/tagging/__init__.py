"""From morphemes to typed mentions."""
