"""A checked program as Python files that run without Topaz, and the folder that holds them."""
