"""Reads an output folder."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._library import warn
from ._tables import Table, arrange, stack
from .array import Array, coordinate
from .errors import InputError
from .pictures import Film, Picture
from .results import Result, Results

FORMAT_VERSION = 1
_AXES = ("x_m", "y_m", "z_m")


def open_results(folder: str | os.PathLike[str]) -> Results:
    """Reads the folder of a run or a sweep, or the results.h5 in it, whichever release wrote it."""
    path = Path(folder).absolute()
    file = path / "results.h5" if path.is_dir() else path
    beside = _companions(file)
    videos = [video for kind in ("mp4", "webm", "gif") for video in beside.glob(f"*.{kind}")]
    results = read_folder(file, max(videos, key=os.path.getmtime) if videos else None)
    if not results.summary["finished"]:
        warn(f"{folder} holds an unfinished run; resume=True goes on with it")
    return results


def read_folder(path: Path, video: Path | None) -> Results:
    """Reads a results.h5, and the files beside it."""
    folder = _companions(path)
    with _open(path) as file:
        summary = _read_summary(folder / "summary.json", file)
        results = (_read_sweep if "sweep" in file else _read_run)(file, folder, summary)
        results.snapshots = _Snapshots(path, list(file.get("snapshots", [])))
    results.folder = folder if folder.is_dir() else None
    if video and video.is_file():
        results.film = Film(video.read_bytes(), video.suffix[1:].lower())
    return results


def _companions(path: Path) -> Path:
    """Where the run's other files are. Those beside a renamed results.h5 may be another run's."""
    return path.parent if path.name == "results.h5" else path


def _open(path: Path) -> Any:
    import h5py

    if not path.is_file():
        raise InputError(f"there is no {path}")
    try:
        file = h5py.File(path, "r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error}") from None
    kind, version = _attribute(file, "format"), _attribute(file, "format_version")
    if kind != "fdtd results" or version > FORMAT_VERSION:
        file.close()
        later = f"has format version {version}; read it with a later libfdtd"
        raise InputError(
            f"{path} {later if kind == 'fdtd results' else 'holds no results of fdtd'}"
        )
    return file


def _attribute(item: Any, name: str) -> Any:
    value = item.attrs.get(name, "")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.item() if isinstance(value, np.generic) else value


def _read_summary(path: Path, file: Any) -> dict[str, Any]:
    """results.h5 has a few of the summary's keys, which serve if it stands alone."""
    if path.is_file():
        try:
            return dict(json.loads(path.read_bytes()))
        except ValueError as error:
            raise InputError(f"cannot read {path}: {error}") from None
    names = ("version", "cell_m", "dt_s", "steps", "stopped_by")
    summary = {name: _attribute(file, name) for name in names if name in file.attrs}
    return summary | {"finished": bool(_attribute(file, "finished"))}


def _read_array(group: Any, name: str) -> Array:
    """A column, or an array whose coordinates lie beside it."""
    dims = (_attribute(group[name], "axes") or "row").split(", ")
    coords = {dim: coordinate(dim, group[dim][()]) for dim in dims if dim in group}
    return Array(group[name][()], dims, coords, _attribute(group[name], "units"))


def _read_table(group: Any) -> Table:
    names = [name for name, item in group.items() if hasattr(item, "shape")]
    return {
        name: _read_array(group, name)
        for name in names
        if name not in _AXES or "label" in group[name].attrs
    }


def _read_plot(folder: Path, name: str) -> Picture | None:
    path = folder / f"{name}.png"
    return Picture(path.read_bytes()) if path.is_file() else None


def _read_touchstone(folder: Path, stem: str, summary: Mapping[str, Any]) -> str | None:
    names = [name for name in summary.get("files", []) if name.startswith(f"{stem}.s")]
    paths = [folder / name for name in names if name.endswith("p") and (folder / name).is_file()]
    return paths[0].read_text(encoding="utf-8") if paths else None


def _read_run(file: Any, folder: Path, summary: Mapping[str, Any]) -> Results:
    items = {
        name: Result(name, arrange(_read_table(group)), _read_plot(folder, name))
        for name, group in file["monitors"].items()
    }
    return Results(items, summary, _read_touchstone(folder, "ports", summary))


def _split_runs(group: Any, parameter: str, values: Mapping[int, float]) -> Iterator[Table]:
    """The table holds the rows of the finished runs in turn, each with its run's value."""
    columns = _read_table(group)
    owners = columns.pop(f"params.{parameter}" if f"params.{parameter}" in columns else parameter)
    repeats = list(values.values())
    end = 0
    for run, value in values.items():
        start, end = end, end + np.count_nonzero(owners == value) // repeats.count(value)
        rows = {name: Array(a[start:end], a.dims, unit=a.unit) for name, a in columns.items()}
        yield arrange(rows | _read_table(group.get(f"{run:06}", {})))


def _read_sweep(file: Any, folder: Path, summary: Mapping[str, Any]) -> Results:
    sweep = {name: _read_array(file["sweep"], name) for name in file["sweep"]}
    parameter = _attribute(file["sweep"], "parameter")
    values = {int(run): float(sweep["values"][run]) for run in np.flatnonzero(sweep["finished"])}
    tables = {
        name: list(_split_runs(group, parameter, values))
        for name, group in file["monitors"].items()
    }
    runs = [
        Results(
            {name: Result(name, tables[name][k]) for name in tables},
            {
                "value": value,
                "cell_m": float(sweep["cell_m"][run]),
                "dt_s": float(sweep["dt_s"][run]),
                "steps": int(sweep["steps"][run]),
            },
            _read_touchstone(folder, f"ports.{run:06}", summary),
        )
        for k, (run, value) in enumerate(values.items())
    ]
    leading = Array(list(values.values()), [parameter], unit=sweep["values"].unit)
    items = {
        name: Result(name, stack(tables[name], parameter, leading), _read_plot(folder, name))
        for name in tables
    }
    return Results(items, summary, runs=runs)


class _Snapshots(Mapping[str, Array]):
    """They can be large, so each component is read when it is asked for."""

    def __init__(self, path: Path, components: list[str]) -> None:
        self._path, self._components, self._written = path, components, path.stat().st_mtime_ns

    def __getitem__(self, component: str) -> Array:
        if component not in self._components:
            raise KeyError(f"there are no snapshots of {component!r}, but of {self._components}")
        if not self._path.is_file() or self._path.stat().st_mtime_ns != self._written:
            raise InputError(f"{self._path} was removed or replaced since these results were read")
        with _open(self._path) as file:
            return _read_array(file["snapshots"][component], "values")

    def __iter__(self) -> Iterator[str]:
        return iter(self._components)

    def __len__(self) -> int:
        return len(self._components)
