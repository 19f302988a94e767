"""A note's Markdown as Obsidian reads it. Nothing here touches a file.

    note = frontmatter.read(text)
    body = Body(note.below_head)
    body.readable(), body.headings, body.tags
    resolver = Resolver(every_path)
    targets = [resolver.resolve(link.target, path, link.is_wikilink) for link in links_in(note, body)]

`blocks` asks markdown-it where code and headings are, `inline` reads the text between, and `body` joins the two.
`links` adds the links in properties, and `resolving` finds the file that a link names.
"""
