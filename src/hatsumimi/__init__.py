"""Find new names in Japanese text, and say what each name means in its sentence."""
