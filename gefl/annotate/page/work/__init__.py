"""Work mode: label words and documents while a model is refitted beside them."""
