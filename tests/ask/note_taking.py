from surefoot.apps.ask.notes import notes_tool


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def first(folder, query):
    """The best passage, under its place."""
    return notes_tool(folder)(query).split("\n\n")[0]
