"""All that a running program needs. It imports only Python's own modules, and few of those: a worker starts per run."""
