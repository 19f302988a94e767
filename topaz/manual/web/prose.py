"""Turns the manual's Markdown into HTML: coloured samples, and links that lead to the very section that they name."""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from topaz.compiler.syntax.pygments_lexer import TopazLexer
from topaz.manual import library
from topaz.manual.pages import Section
from topaz.manual.web.addresses import CODE, anchor, by_name, members_of, page_path, way_to_root

# A code, or the `See "Heading"` that ends a code's entry.
_MENTION = re.compile(rf'{CODE}\b|(?<=[Ss]ee ")[^"]+(?=")')
_CAPTIONS = {"input": "Input", "args": "Arguments", "output": "Output"}
# Code in prose stays on one line up to this length, which is about half the width of a phone.
_LONGEST_UNBROKEN = 18
_SPANS = HtmlFormatter(nowrap=True)


class _Renderer(RendererHTML):
    """Each method draws the tokens of its name. `env` has the `root` of the site, and the `code` being explained."""

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        language, _, tag = tokens[idx].info.partition(" ")
        # A program that fails is fenced as text, so that an assistant does not take it for a model.
        if language == "text" and (re.fullmatch(CODE, tag) or (env["code"] and not tag)):
            language, kind, caption = "topaz", "mistake", f"Fails with {tag}" if tag else ""
        else:
            kind, caption = (tag, _CAPTIONS[tag]) if tag in _CAPTIONS else ("program", "")
        heading = f"<figcaption>{_with_links(caption, env)}</figcaption>" if caption else ""
        code = _coloured(tokens[idx].content, language)
        return f'<figure class="{kind}">{heading}<pre><code>{code}</code></pre></figure>\n'

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        """A link's text is the heading that it means. Its target names only the page."""
        if found := by_name().get(tokens[idx + 1].content):
            tokens[idx].attrSet("href", env["root"] + found)
        return self.renderToken(tokens, idx, options, env)

    def text(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        is_link = idx > 0 and tokens[idx - 1].type == "link_open"
        return escape(tokens[idx].content) if is_link else _with_links(tokens[idx].content, env)

    def code_inline(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        if len(tokens[idx].content) <= _LONGEST_UNBROKEN:
            tokens[idx].attrSet("class", "short")
        return super().code_inline(tokens, idx, options, env)

    def signature(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<code class="signature">{_coloured(tokens[idx].content, "topaz")}</code>'

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="table"><table>\n'  # the box scrolls, so that a wide table does not widen the page

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>\n"


# With `html` off, the `<T>` of `Array<T>` is text even outside backticks.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}, renderer_cls=_Renderer).enable("table")


def section_html(section: Section) -> str:
    """With its subsections."""
    name, level = anchor(section), section.level
    env = {"root": way_to_root(page_path(section.page)), "code": name if re.fullmatch(CODE, name) else ""}
    tokens = _MARKDOWN.parse(section.own_text)
    _mark_members(tokens, section)
    heading = f'<h{level} id="{name}"><a href="#{name}">{heading_html(section)}</a></h{level}>\n'
    body = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, env)
    return heading + str(body) + "".join(map(section_html, section.children))


def heading_html(section: Section) -> str:
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(section.heading))


def root_page_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown, {"root": "", "code": ""}))


def opening_words(markdown: str) -> str:
    """The first paragraph, without its marks."""
    texts = (text for start, text in pairwise(_MARKDOWN.parse(markdown)) if start.type == "paragraph_open")
    parts = next((text.children for text in texts), None) or []
    return "".join(" " if part.type == "softbreak" else part.content for part in parts)


def _mark_members(tokens: list[Token], section: Section) -> None:
    """Gives each listed library member its anchor, and sets its signature apart."""
    names = {library.describe(member): member.qualified_name for member in members_of(section)}
    for item, line in zip(tokens, tokens[2:], strict=False):
        if item.type == "list_item_open" and line.content in names and line.children:
            item.attrs |= {"id": names[line.content], "class": "member"}
            line.children[0].type = "signature"


def _coloured(code: str, language: str) -> str:
    lexer = TopazLexer() if language == "topaz" else get_lexer_by_name(language or "text", stripnl=False)
    return highlight(code, lexer, _SPANS).removesuffix("\n")


def _with_links(text: str, env: EnvType) -> str:
    parts, position = [], 0
    for mention in _MENTION.finditer(text):
        if mention[0] in by_name() and mention[0] != env["code"]:
            link = f'<a href="{env["root"]}{by_name()[mention[0]]}">{escape(mention[0])}</a>'
            parts += [escape(text[position : mention.start()]), link]
            position = mention.end()
    return "".join([*parts, escape(text[position:])])
