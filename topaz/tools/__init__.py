"""What is made from a parsed or checked program: its formatted text, its exports and its builds."""
