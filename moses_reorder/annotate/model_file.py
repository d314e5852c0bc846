"""The model's file: named arrays in a compressed npz, with no pickled objects."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_reorder.errors import InputError
from moses_reorder.files import open_output

FORMAT_VERSION = 1
_NAME_LISTS = ("features", "tags", "labels")


class Model(NamedTuple):
    features: list[str]
    tags: list[str]
    labels: list[str]  # "" is no phrase, and "S VP" one phrase directly inside another
    weights: Mapping[str, NDArray[Any]]


def write_model(path: Path, model: Model) -> None:
    arrays: dict[str, Any] = {"version": np.array(FORMAT_VERSION), **model.weights}
    for name in _NAME_LISTS:
        arrays[f"{name}.names"] = np.frombuffer("\n".join(getattr(model, name)).encode(), np.uint8)
    with open_output(path) as file:
        np.savez_compressed(file, **arrays)


def read_model(path: Path) -> Model:
    try:
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        version = int(arrays.pop("version"))
        if version != FORMAT_VERSION:
            message = f"the parser's model has format {version}, not {FORMAT_VERSION}"
            raise InputError(message, file=str(path))
        features, tags, labels = (
            arrays.pop(f"{name}.names").tobytes().decode().split("\n") for name in _NAME_LISTS
        )
    except (ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        message = f"not a model of the parser, or a damaged one ({error})"
        raise InputError(message, file=str(path)) from error
    return Model(features, tags, labels, arrays)
