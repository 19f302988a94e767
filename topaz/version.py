"""Our own version, and the line of the language that we implement."""

VERSION = "0.1.0"
LANGUAGE_LINE = "5.20"
