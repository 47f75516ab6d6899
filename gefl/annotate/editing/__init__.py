"""How the page saves its user's work, in a words file and an answers file beside it.

An action of the user (`actions`) becomes a list of typed changes (`changes`). The `store` applies
them to the words file (`draft`, `words_file`) and adds them to the answers file (`answers_file`).
`history` works out what all changes add up to, and `reconcile` compares that with a words file
that an editor may have changed.
"""
