"""Words for what does not parse: the message, the Topaz form, and the fix where one edit is certain.

Nothing here decides whether a program is valid, and none of it is imported for one that is.
"""
