"""A trained normaliser, and its file: a zip of NumPy arrays, one of which holds JSON."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

from moses_reorder.errors import InputError
from moses_reorder.files import Path, describe, open_input, open_output
from moses_reorder.sms.casing import Forms
from moses_reorder.sms.ngrams import NgramModel
from moses_reorder.sms.tables import Tables

FORMAT = "moses-reorder sms model"
VERSION = 1
_DAMAGE = (
    AttributeError,
    BadZipFile,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
    zlib.error,
)
_PLAIN_TABLES = ("translations", "rewritten_capitals", "rules")
_NGRAM_MODELS = ("words", "letters", "extra_words")


@dataclass
class SmsModel:
    tables: Tables
    weights: dict[str, float]
    # Both are empty if the pairs never change capitals.
    case_forms: Forms
    case_weights: dict[str, float]

    def save(self, path: Path) -> None:
        import numpy as np

        header: dict[str, object] = {"format": FORMAT, "version": VERSION, **vars(self)}
        header["tables"] = tables = {name: getattr(self.tables, name) for name in _PLAIN_TABLES}
        arrays: dict[str, Any] = {}
        for name in _NGRAM_MODELS:
            model: NgramModel = getattr(self.tables, name)
            tables[name] = {"symbols": model.symbols, "order": model.order}
            arrays |= {f"{name}.{key}": values for key, values in model.arrays.items()}
        arrays["header"] = np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)
        archive = BytesIO()
        np.savez(archive, **arrays)
        with open_output(path) as stream:
            stream.write(archive.getbuffer())

    @classmethod
    def load(cls, path: Path) -> SmsModel:
        import numpy as np

        with open_input(path) as stream:
            content = BytesIO(stream.read())
        try:
            archive = np.load(content, allow_pickle=False)
            header = json.loads(archive["header"].tobytes())
            found = (header.pop("format"), header.pop("version"))
            if found != (FORMAT, VERSION):
                problem = f"a model of version {found[1]}, not {VERSION}; train it again"
                raise InputError(problem, file=describe(path))
            tables = header.pop("tables")
            for name in _NGRAM_MODELS:
                keys = [key for key in archive.files if key.startswith(f"{name}.")]
                arrays = {key.partition(".")[2]: archive[key] for key in keys}
                tables[name] = NgramModel(**tables[name], arrays=arrays)
            return cls(Tables(**tables), **header)
        except _DAMAGE:
            problem = "not a whole model from 'moses-reorder sms train'"
            raise InputError(problem, file=describe(path)) from None
