"""Checks and runs programs in child processes, because only a process can be stopped from outside.

`jobs.Sandbox` is the way in. Nothing is imported here: every worker loads this package as it starts.
"""
