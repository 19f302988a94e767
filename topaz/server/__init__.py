"""The MCP server: a thin shell that neither checks nor runs programs itself.

Nothing is imported here, because the SDK takes a second to load and only `protocol` and `verify` need it.
"""
