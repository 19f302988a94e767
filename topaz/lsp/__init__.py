"""The language server. Its own process speaks the protocol and keeps the open texts; it never analyses them.

Each question goes, with those texts, to a child process that has a deadline (`analysts`, `answers`). There are two
children: one for what the user is waiting for, such as completion, and one for what the editor asks by itself after
each change, such as diagnostics. Only `server` and `transport` import pygls.

What names mean is worked out in `topaz.tools.symbols`, and edits in `topaz.tools.refactoring`. The modules here put
that into the protocol's shapes.
"""

MEMORY_BYTES = 2 * 1024**3
"""For each child. A rename holds the trees of all the files that it edits."""

TOKEN_TYPES = (
    "namespace",
    "type",
    "struct",
    "enum",
    "interface",
    "typeParameter",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "function",
    "method",
    "keyword",
    "comment",
    "string",
    "number",
)
TOKEN_MODIFIERS = ("declaration", "readonly", "defaultLibrary")
"""The legend of semantic tokens, which the server announces and a child counts in."""

QUICK_FIX, REWRITE, FIX_ALL, ORGANIZE_IMPORTS = ACTION_KINDS = (
    "quickfix",
    "refactor.rewrite",
    "source.fixAll.topaz",
    "source.organizeImports.topaz",
)
