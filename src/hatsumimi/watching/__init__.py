"""Which posts are about one thing: the console and not the switch, the editor Atom and not the processor."""
