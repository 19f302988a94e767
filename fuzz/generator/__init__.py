"""Seeded, well-typed programs, aimed at what the code generator optimises.

Each program uses a random few of the language's features and types, so that those few meet each other often.
"""

from fuzz.generator import composites, corners, gradual, library, operations, shortcuts, small_functions, statements
from fuzz.generator.programs import generate

__all__ = ["generate"]

RULE_MODULES = (composites, corners, gradual, library, operations, shortcuts, small_functions, statements)
"""Importing one registers its rules."""
