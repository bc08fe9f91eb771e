"""The command that gets public data sets."""

import click

from . import options


@click.command()
@click.argument("name", required=False)
@click.option("--from", "source", type=options.FILE, metavar="FOLDER", help="Copy from here instead of downloading.")
@options.as_json
def data(name: str | None, source: str | None, as_json: bool) -> None:
    """List the public data sets, or get the one called NAME and check its hashes.

    Sets are kept in FORETALK_DATA if that is set, and else in your cache folder (FORETALK_CACHE moves it).
    """
    from ..corpus.datasets.downloads import DATASETS, fetch_dataset, find_dataset

    if name is not None:
        folders = {name.lower(): fetch_dataset(name.lower(), source, progress=options.watched())}
    elif source is not None:
        raise click.UsageError(f"--from needs the NAME of a data set: {', '.join(DATASETS)}")
    else:
        folders = {each: find_dataset(each) for each in DATASETS}
    listed = {
        each: {"title": DATASETS[each].title, "licence": DATASETS[each].licence, "folder": folder and str(folder)}
        for each, folder in folders.items()
    }
    if as_json:
        return options.print_json({"datasets": listed})
    for each, about in listed.items():
        where = f"present in {about['folder']}" if about["folder"] else f"absent; get it with 'foretalk data {each}'"
        click.echo(f"{each}: {about['title']}\n  licence: {about['licence']}\n  {where}{', hashes right' * bool(name)}")


COMMANDS = (data,)
