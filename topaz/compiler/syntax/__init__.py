"""Text to tree: lexer, layout, retagging, and the LALR(1) parser that `grammar/` defines."""

from topaz.compiler.syntax.parser import Parsed, parse

__all__ = ["Parsed", "parse"]
