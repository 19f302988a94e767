"""The SQLite store: the durable queue and activity log, and room for indexes that can be rebuilt."""
