"""The native tier: a checked program as WebAssembly, for runs that are long enough to repay compiling it.

| Step | Gives |
|---|---|
| `lowering` | the program in the small `form`; or `Ineligible`, with the reason |
| `assembly` | WebAssembly text: the form, and what it uses of the `.wat` files in `runtime` |
| `running` | its outcome. A library member that has no native twin is called in Python |

The tier need not do everything. A program that touches no file does the same on every run, so at any point a native run
may *give up*, and the Python tier gives the result instead. That is how the rarest rules stay defined in one place.

Importing this package imports none of the steps, since most runs need none.
"""
