"""Characters to tokens, and recovery from the characters and strings that make none."""
