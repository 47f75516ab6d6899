"""Where work mode keeps its answers: in the words file, and in a file beside it."""
