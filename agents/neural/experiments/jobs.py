"""The resumable list of jobs behind `reproduce`. Each job trains, measures, and leaves one result file."""

import os
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from pydantic import BaseModel

from ....runtime.decoding import parse_json
from ....runtime.errors import ForetalkError
from ....runtime.files import new_files
from ....runtime.progress import progress_bar
from ....runtime.workers import work

FORMAT = 1
JOBS = "jobs"

CONVERGED = {"steps": 50_000, "epochs": None, "check_every": 200, "patience": 2}
"""Settings that train until the validation loss stops falling, and then cool down. No run has come near the steps."""

Json = dict[str, Any]


class Job(NamedTuple):
    name: str
    """Unique in its list. It names the result's file."""
    recipe: Mapping[str, Any]
    """All that decides the result, as JSON: settings, seeds, the data's hash."""
    call: Callable[[], Json]
    """Picklable, as a `functools.partial` is. It may run on another machine, so it carries its data and no paths."""


class _Stored(BaseModel):
    format: int
    recipe: Json
    result: Json


def run_jobs(
    jobs: Sequence[Job],
    output: str | Path,
    *,
    force: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> dict[str, Json]:
    """Each job's result, by its name. Those that the folder `output` already holds are reused, unless `force` is set.

    After this call the folder is the run's own, so the caller may replace its tables and plots there.
    """
    check_output(output, force)
    folder = Path(output, JOBS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ForetalkError(f"{output}: cannot be written: {error.strerror}") from None
    paths = {job.name: folder / f"{job.name}.json" for job in jobs}
    results = {job.name: _stored(job, paths[job.name]) for job in jobs if paths[job.name].exists() and not force}
    if waiting := [job for job in jobs if job.name not in results]:
        with progress_bar(progress, len(waiting), " jobs") as advance:
            for job, result in zip(waiting, work(_call, [job.call for job in waiting], workers, ray), strict=True):
                stored = {"format": FORMAT, "foretalk": version("foretalk"), "recipe": job.recipe, "result": result}
                write_json(paths[job.name], stored)
                results[job.name] = _stored(job, paths[job.name])  # So that a resumed run gives the very same.
                advance(1)
    return {job.name: results[job.name] for job in jobs}


def check_output(output: str | Path, force: bool) -> None:
    """Refuse a folder that holds something else. Call it before long work that precedes `run_jobs`."""
    if os.path.lexists(output) and not os.path.isdir(output):
        raise ForetalkError(f"{output}: is not a folder")
    if os.path.isdir(output) and os.listdir(output) and not (force or Path(output, JOBS).is_dir()):
        raise ForetalkError(f"{output}: is not empty; name a new folder, or add --force to write into this one")


def write_json(path: Path, value: Any) -> None:
    with new_files([path], force=True) as (file,):
        file.write(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _call(call: Callable[[], Json]) -> Json:
    return call()


def _stored(job: Job, path: Path) -> Json:
    stored, recipe = parse_json(_Stored, path.read_bytes(), path), orjson.loads(orjson.dumps(job.recipe))
    if stored.format != FORMAT:
        raise ForetalkError(f"{path}: has format {stored.format}, but this Foretalk reads format {FORMAT}")
    for key in {**stored.recipe, **recipe}:
        if (was := stored.recipe.get(key)) != recipe.get(key):
            raise ForetalkError(
                f"{path}: was run with {key}={was}, not {recipe.get(key)}; "
                "name a new folder, or add --force to run every job again"
            )
    return stored.result
