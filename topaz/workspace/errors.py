"""The failures that a client can tell apart."""

from typing import Literal

Code = Literal[
    "workspace_uninitialized",
    "workspace_format",
    "workspace_changed",
    "identity_invalid",
    "identity_missing",
    "access_denied",
    "out_of_scope",
    "invalid_path",
    "symlink",
    "unsupported_format",
    "not_found",
    "already_exists",
    "stale_revision",
    "operation_mismatch",
    "invalid_argument",
    "invalid_content",
    "invalid_encoding",
    "too_large",
    "write_uncertain",
    "conflict",
    "io_error",
    "store_error",
]


class WorkspaceError(Exception):
    """`message` is one sentence without its full stop. As a string, the error is `code: message`."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
