"""Tools that look for faults in the toolchain: `python -m fuzz --help`."""
