"""Source positions, the code registry, and the one shape that every phase reports in."""

from topaz.diagnostics.codes import Code
from topaz.diagnostics.model import Diagnostic, Edit, Fix, Helper, Label, StackFrame
from topaz.diagnostics.source import SourceFile

__all__ = ["Code", "Diagnostic", "Edit", "Fix", "Helper", "Label", "SourceFile", "StackFrame"]
