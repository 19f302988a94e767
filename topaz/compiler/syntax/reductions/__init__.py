"""What each rule of the grammar builds, and the rules of the language that the grammar leaves to the tree.

A method has the name of its rule or alias, and takes one argument for each symbol on the right side.
"""

from topaz.compiler.syntax.reductions.declarations import DeclarationReductions
from topaz.compiler.syntax.reductions.expressions import ExpressionReductions
from topaz.compiler.syntax.reductions.patterns import PatternReductions
from topaz.compiler.syntax.reductions.statements import StatementReductions
from topaz.compiler.syntax.reductions.types import TypeReductions


class Reductions(DeclarationReductions, ExpressionReductions, PatternReductions, StatementReductions, TypeReductions):
    pass
