"""The file layer: what a path may be, and how files are scanned, read, locked and committed."""
