"""The language manual: `spec/` read once, indexed, and served as search results or as a static site.

Pages are Markdown. Library listings and diagnostic pages are generated into them from the member declarations and the
code registry. Nothing here checks or runs a program: the tests do that, so a sample's recorded output can be trusted.
"""

from topaz.manual.pages import AUTHORITY
from topaz.manual.results import examples, spec
from topaz.manual.site import site_files

__all__ = ["AUTHORITY", "examples", "site_files", "spec"]
