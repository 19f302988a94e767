"""Five tools for an ordinary vault, whose structure is its links, folders, tags and properties.

`catalog` declares them and `service` answers them. `index` keeps the store's tables (`records`) in step with the files.
`search` ranks by words (`terms`) and by stored vectors (`meaning`). `reading`, `editing` and `moving` do the rest.
None of it needs NumPy or a model.
"""
