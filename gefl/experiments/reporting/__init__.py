"""Tables, figures and verdicts: views of stored rows."""
