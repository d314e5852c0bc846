#!/usr/bin/env python3
"""Train the embedded tagger and parser on one core. Needs PyTorch.

scripts/train_parser.py train parser.pt --bfloat16
scripts/train_parser.py export parser.pt moses_reorder/annotate/weights/english.npz
"""

from __future__ import annotations

import argparse
import gc
import random
import time
from pathlib import Path

import torch
from parser_training.corpus import Corpus
from parser_training.export import exported
from parser_training.trainer import STEP_WORDS, Trainer
from parser_training.treebank import DEFAULT_TREEBANKS

from moses_reorder.annotate.model_file import write_model

WARM_UP = 0.01
COOL_DOWN = 0.75
CHECKPOINTS = 20


def train(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    random.seed(options.seed)
    corpus = Corpus(options.treebanks, options.seed)
    print(f"{len(corpus.features)} features, {len(corpus.tags)} tags, {len(corpus.labels)} labels")
    gc.freeze()  # the collector would otherwise keep walking the corpus
    trainer = Trainer(corpus, options.bfloat16)
    if options.start_from:
        trainer.restore(torch.load(options.start_from, weights_only=True))
    batches = corpus.batches()
    started = time.monotonic()
    progress, words, saved = 0.0, 0, 0
    while progress < 1:
        step = [next(batches)]
        while sum(batch.tags.size for batch in step) < STEP_WORDS:
            step.append(next(batches))
        trainer.step(step, min(0.02 + progress / WARM_UP, 1, (1 - progress) / COOL_DOWN))
        words += sum(batch.tags.size for batch in step)
        progress = max(words / options.words, (time.monotonic() - started) / 60 / options.minutes)
        if progress * CHECKPOINTS >= saved:
            saved += 1
            unfinished = options.checkpoint.with_suffix(".part")
            torch.save(trainer.checkpoint(), unfinished)
            unfinished.replace(options.checkpoint)
            print(f"{progress:.0%}: {words:,} words, {time.process_time():.0f} CPU s", flush=True)


def export(options: argparse.Namespace) -> None:
    write_model(options.model, exported(torch.load(options.checkpoint, weights_only=True)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="train a network and write its checkpoint")
    training.add_argument("checkpoint", type=Path)
    training.add_argument("--treebanks", type=Path, default=DEFAULT_TREEBANKS)
    training.add_argument("--words", type=int, default=25_000_000, help="how many to train on")
    training.add_argument(
        "--minutes", type=float, default=float("inf"), help="take fewer words to finish in time"
    )
    training.add_argument(
        "--bfloat16", action="store_true", help="faster, on a CPU that has these instructions"
    )
    training.add_argument("--start-from", type=Path, help="a checkpoint to train further")
    training.add_argument("--seed", type=int, default=1)
    training.set_defaults(run=train)
    exporting = commands.add_parser("export", help="turn a checkpoint into the package's model")
    exporting.add_argument("checkpoint", type=Path)
    exporting.add_argument("model", type=Path)
    exporting.set_defaults(run=export)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
