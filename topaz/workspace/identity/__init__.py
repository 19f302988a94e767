"""Gives each file an id that survives moves and saves by replacement."""
