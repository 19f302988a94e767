"""A host's authority over files."""


class Files:
    """The no-capability host."""
