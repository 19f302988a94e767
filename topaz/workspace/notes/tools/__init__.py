"""Each tool is a function of the vault and the tool's arguments, and returns its result.

It is also given `client` and `progress` if it has parameters of those names. A result with `error`, or whose
`status` is `error`, is a failure.
"""
