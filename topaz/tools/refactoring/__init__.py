"""Edits that `topaz refactor` writes and the editor server offers. Nothing here writes a file."""
