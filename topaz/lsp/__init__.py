"""The language server. Its own process speaks the protocol and keeps the open texts; it never analyses them.

Each question goes, with those texts, to a child process that has a deadline (`analysts`, `answers`). Only `server`
and `transport` import pygls.
"""

MEMORY_BYTES = 2 * 1024**3
"""For each child. A rename holds the trees of all the files that it edits."""
