"""What stands between a proposal and the user's files: checks, diffs, merges and a person's decision."""
