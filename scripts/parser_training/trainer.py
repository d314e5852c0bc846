"""One step of training: Muon for the matrices, Adam for the rest, row-wise RMSProp for features."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from .corpus import Batch, Corpus
from .model import WIDTH, Model

STEP_WORDS = 2400
MATRIX_RATE = 0.0045
MATRIX_DECAY = 0.05
OTHER_RATE = 0.003
FEATURE_RATE = 0.02
FEATURE_DECAY = 0.02


class Trainer:
    def __init__(self, corpus: Corpus, bfloat16: bool) -> None:
        self._precision = torch.bfloat16 if bfloat16 else torch.float32
        self.corpus = corpus
        self.model = Model(len(corpus.tags), len(corpus.labels))
        self.embeddings = 0.03 * torch.randn(len(corpus.features), WIDTH)
        self._row_squares = torch.zeros(len(corpus.features))
        self._row_steps = torch.zeros(len(corpus.features))
        self._momenta: dict[Tensor, Tensor] = {}
        others = []
        for name, values in self.model.named_parameters():
            if "weight" in name and not name.startswith(("tags", "quick_tags", "labels")):
                self._momenta[values] = torch.zeros_like(values)
            else:
                others.append(values)
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.02, fused=True)

    def step(self, batches: Sequence[Batch], pace: float) -> None:
        """Learn from the batches, at `pace` times the full learning rates."""
        features = np.concatenate([b.features.reshape(b.tags.size, -1) for b in batches])
        used, renumbered = map(torch.from_numpy, np.unique(features, return_inverse=True))
        rows = self.embeddings[used].requires_grad_()
        embedded = embedding_bag(renumbered.view(features.shape), rows, mode="sum")
        loss = torch.zeros(())
        for batch, words in zip(
            batches, embedded.split([b.tags.size for b in batches]), strict=True
        ):
            spans = None if batch.spans is None else torch.from_numpy(batch.spans)
            tags = torch.from_numpy(batch.tags)
            with torch.autocast("cpu", enabled=self._precision == torch.bfloat16):
                loss = loss + self.model.loss(words.view(*tags.shape, -1), tags, spans)
        self.model.zero_grad()
        torch.autograd.backward(loss / STEP_WORDS)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self._adam.param_groups[0]["lr"] = OTHER_RATE * pace
        self._adam.step()
        with torch.no_grad():
            self._update_matrices(MATRIX_RATE * pace)
            self._update_rows(used, rows, FEATURE_RATE * pace)

    def _update_matrices(self, rate: float) -> None:
        for matrix, momentum in self._momenta.items():
            if matrix.grad is not None:
                momentum.lerp_(matrix.grad, 0.08)
                direction = _orthogonalised(matrix.grad.lerp(momentum, 0.92).to(self._precision))
                matrix.mul_(1 - rate * MATRIX_DECAY)
                matrix.sub_(direction, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)

    def _update_rows(self, used: Tensor, rows: Tensor, rate: float) -> None:
        assert rows.grad is not None
        self._row_steps[used] += 1
        self._row_squares[used] = self._row_squares[used].lerp(rows.grad.square().mean(1), 0.02)
        size = (self._row_squares[used] / (1 - 0.98 ** self._row_steps[used])).sqrt() + 1e-6
        self.embeddings[used] = (
            rows * (1 - rate * FEATURE_DECAY) - rows.grad * (rate / size)[:, None]
        )

    def restore(self, checkpoint: dict[str, Any]) -> None:
        """Take over the weights of an earlier run on the same treebanks."""
        if any(checkpoint[n] != getattr(self.corpus, n) for n in ("features", "tags", "labels")):
            raise ValueError("the checkpoint was trained on other treebanks")
        weights = dict(checkpoint["weights"])
        self.embeddings = weights.pop("embeddings")
        self.model.load_state_dict(weights)

    def checkpoint(self) -> dict[str, Any]:
        return {
            "weights": {**self.model.state_dict(), "embeddings": self.embeddings},
            "features": self.corpus.features,
            "tags": self.corpus.tags,
            "labels": self.corpus.labels,
        }


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Bring the singular values near 1 by Newton-Schulz steps (Jordan et al. 2024)."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide: Tensor = (matrix.T if tall else matrix) / (matrix.square().sum().sqrt() + 1e-12)
    for _ in range(4):
        gram = wide @ wide.T
        mix = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        wide = torch.addmm(wide, mix, wide, beta=3.4445)
    return wide.T if tall else wide
