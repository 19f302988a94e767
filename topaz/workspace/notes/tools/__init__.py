"""Each tool is a function of the vault and the tool's arguments, and returns its result. `table` lists them all.

A result with `error`, or a write's whose `status` is `error`, is a failure.
"""
