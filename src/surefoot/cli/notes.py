"""`surefoot notes`."""

import os
import shutil

import click

from surefoot.apps.ask import remembered
from surefoot.launcher.commands import examples
from surefoot.runtime.runs import home_folder
from surefoot.terminal.text import count, safe


@click.command("notes", epilog=examples("surefoot notes ~/notes --remember", "surefoot notes --forget"))
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--remember", is_flag=True, help="Have ask and chat search these when they are given no tools.")
@click.option("--forget", is_flag=True, help="Forget the usual notes, and delete every index.")
def command(paths: tuple[str, ...], remember: bool, forget: bool) -> None:
    """Index notes now, and list the files that cannot be read. With no path, the usual notes."""
    from surefoot.apps.ask.indexing import open_notes
    from surefoot.apps.ask.notes.index import index_folder

    if forget:
        if paths or remember:
            raise click.UsageError("--forget takes no path, and cannot go with --remember.")
        remembered.forget(home_folder())
        shutil.rmtree(index_folder(), ignore_errors=True)
        click.echo("No notes are remembered, and the indexes are deleted.")
        return
    chosen = [os.path.abspath(os.path.expanduser(path)) for path in paths] or remembered.recall(home_folder())
    if not chosen or "" in paths:
        raise click.UsageError("Give a file or folder of notes.")
    files, passages = (notes := open_notes(chosen, whole=True)).counts()
    if remember:
        remembered.remember(home_folder(), chosen)
    gaps = f", {len(notes.unread):,} not read whole" * bool(notes.unread)
    click.echo(safe(f"{', '.join(chosen)}: {count(files, 'file')}{gaps}, {count(passages, 'passage')}."))
    if remember:
        click.echo('Now you can ask: surefoot ask "..."')
