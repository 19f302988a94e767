"""Models that turn texts into vectors: an HTTP endpoint, or a local model when there is none."""
