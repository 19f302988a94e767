"""Words for what does not parse: the message, the Topaz form, and the edits that mend it.

The parser stops at a token that no rule of the grammar takes, the *misfit*. A `Scene` is that token with its
surroundings, and a rule is a function from a scene to a `Remedy`, or to None if it sees nothing that it knows. In
`let v = c ? a : b` the misfit is `a`; the rule for conditionals finds the `?` and the `:` around it, and answers with
four small edits that leave `let v = if c { a } else { b }`.

A remedy's edits are a fix only if they are right or loud: the program then does what its author meant, or is refused,
or faults. Otherwise the remedy is a guess, and its edits are offered as a suggestion.

Where the right Topaz depends on types, a rule writes a call that no library has, such as `x.__format__(".2f")`. That
parses, and the checker's advice, which knows the type of `x`, replaces it in the next round of mending. If it cannot,
the author's text stays as it was.

This package is imported only for a text that the lexer, the layout or the grammar has already refused.
"""
