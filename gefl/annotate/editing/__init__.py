"""Changing a words file an action at a time, with a history beside it for labels and undoing."""
