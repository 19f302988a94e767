"""What a program's modules offer to their importers: as JSON for tools, and as a page for people."""
