"""Run a chain of filters over a corpus on a Dask cluster, keeping the order of the lines.

Example:
  python dask_corpus.py corpus.en corpus.out.en 'tokenize -l en' lowercase --workers 2
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from distributed import Client, Future

from moses_reorder.chain import Chain
from moses_reorder.cli.report import print_notes
from moses_reorder.errors import MosesReorderError, UsageError
from moses_reorder.files import read_batches, write_lines
from moses_reorder.stream import Batch, LineFilter, Notes, number_batches, process_batch


def filter_batch(line_filter: LineFilter, batch: Batch) -> tuple[list[str], Notes]:
    notes: Notes = Counter()
    return process_batch(line_filter, batch, notes), notes


def filter_on_cluster(
    client: Client, line_filter: LineFilter, batches: Iterable[list[str]], notes: Notes
) -> Iterator[str]:
    """Yield the filtered lines in order. Only a few batches for each worker are in memory."""
    if line_filter.keeps_state:
        raise UsageError("a filter that keeps state between lines cannot run on a cluster")
    client.wait_for_workers(1)
    # A task's result, unlike scattered data, can be made again if its worker is lost.
    shared_filter = client.submit(Chain, line_filter, pure=False)
    window = 4 * sum(client.nthreads().values())
    pending: deque[Future] = deque()

    def oldest() -> list[str]:
        lines, batch_notes = pending.popleft().result()
        notes.update(batch_notes)
        return lines

    for batch in line_filter.records(number_batches(batches)):
        pending.append(client.submit(filter_batch, shared_filter, batch, pure=False))
        if len(pending) >= window:
            yield from oldest()
    while pending:
        yield from oldest()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("input", metavar="IN")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("steps", nargs="+", metavar="'FILTER ARGS'")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a running cluster")
    where.add_argument("--workers", type=int, metavar="N", help="local processes (default: all)")
    arguments = parser.parse_args()
    chain = Chain(*arguments.steps)
    local = {
        "n_workers": arguments.workers,
        "threads_per_worker": 1,
        "dashboard_address": "127.0.0.1:0",
    }
    notes: Notes = Counter()
    with Client(arguments.scheduler) if arguments.scheduler else Client(**local) as client:
        batches = read_batches(arguments.input, chain.batch_bytes)
        write_lines(arguments.output, filter_on_cluster(client, chain, batches, notes))
    print_notes(notes)


if __name__ == "__main__":
    try:
        main()
    except (MosesReorderError, OSError) as error:
        sys.exit(f"ERROR: {error}")
