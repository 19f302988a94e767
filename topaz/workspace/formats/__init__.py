"""The formats of the files in a workspace, as text in and values out. Nothing here touches the disk."""
