"""From a training checkpoint to the package's model, whose matrix products are exact."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moses_reorder.annotate.model_file import Model
from moses_reorder.annotate.network import (
    ACTIVATION_LIMIT,
    ACTIVATION_STEP,
    DIRECTIONS,
    EMBEDDING_STEP,
)

from .corpus import SHIPPED_STYLE
from .model import LAYERS, STATE, WIDTH

Array = NDArray[Any]

_FINEST_STEP = 2**-9
_FLOAT32_INTEGERS = 2**24


def exported(checkpoint: Mapping[str, Any]) -> Model:
    trained = {name: values.numpy() for name, values in checkpoint["weights"].items()}
    weights = {name: trained[name] for name in ("span_widths", "label_widths", "rotation_rates")}
    steps = np.rint(trained["embeddings"] / EMBEDDING_STEP)
    weights["embeddings"] = steps.clip(-127, 127).astype(np.int8)
    weights["style"] = trained["embeddings"][checkpoint["features"].index(SHIPPED_STYLE)]

    largest_inputs = {
        "merges.0": 1,
        "merges.1": 1,
        "quick_hidden": 1,
        "tags": 2,
        "fence": 2,
        **dict.fromkeys(["quick_tags", "span_ends", "label_ends", "labels"], ACTIVATION_LIMIT),
    }
    for source, largest in largest_inputs.items():
        name, matrix = source.replace("merges.", "merge"), trained[source + ".weight"].T
        if name in ("quick_hidden", "tags"):
            weights[name + ".words"] = _on_grid(matrix[:WIDTH], ACTIVATION_LIMIT)
            matrix = matrix[WIDTH:]
        weights[name] = _on_grid(matrix, largest)
        weights[name + ".bias"] = trained[source + ".bias"]

    for layer in range(LAYERS):
        for direction, ending in zip(DIRECTIONS, ("l0", "l0_reverse"), strict=True):
            inputs, state, bias, other_bias = (
                _by_gate(trained[f"lstms.{layer}.{part}_{ending}"])
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            name = f"lstm{layer}.{direction}"
            weights[name] = _on_grid(inputs, ACTIVATION_LIMIT)
            weights[name + ".state"] = _on_grid(state, 1)
            weights[name + ".bias"] = bias + other_bias
    return Model(checkpoint["features"], checkpoint["tags"], checkpoint["labels"], weights)


def _by_gate(values: Array) -> Array:
    """Index by gate, input and unit, with the three sigmoid gates first, and halved."""
    admit, keep, news, emit = values.reshape(4, STATE, -1).transpose(0, 2, 1)
    return np.stack([admit / 2, keep / 2, emit / 2, news])


def _on_grid(matrix: Array, largest_input: float) -> Array:
    """Round to the finest grid on which no sum of products can need more bits than float32 has."""
    step = _FINEST_STEP
    while True:
        rounded = (np.rint(matrix / step) * step).astype(np.float16, order="C")
        largest_sum = largest_input * np.abs(rounded).sum(-2, np.float64).max()
        if largest_sum <= _FLOAT32_INTEGERS * step * ACTIVATION_STEP:
            return rounded
        step *= 2
