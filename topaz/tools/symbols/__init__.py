"""What a program declares, and where each name is used. The editor server, `topaz refactor` and assistants ask here."""
