"""A folder of a user's files, opened to an assistant under one access policy. Loaded only when asked for.

Every tool set stands on the same base:

- `place.Workspace` ties the rest together, and is all that most code needs: `admit`, `scan`, `read` and `save`.
- `policy` says what a connection may reach, and `disk.paths` what a path may be.
- `disk.files` scans, reads with a hash, and commits if the hash still holds.
- `store` is the SQLite file, with `activity` and `proposals` as its durable tables, and room for rebuildable indexes.
- `formats` has the one reader and editor of frontmatter, and `review` the one merge, for accepting and undoing.
- `serving` names the tool sets and says how one registers.

Whatever a user or a client can cause is an `errors.WorkspaceError`, which has a code.
"""
