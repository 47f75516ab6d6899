"""What is known about the classes: candidate words, associations, reference distributions."""
