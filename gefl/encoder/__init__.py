"""A pretrained sentence encoder turns texts into vectors."""
