"""Prints the tables of docs/internals/performance.md. Run it on an idle machine.

Each table is a function that takes the yardstick's program, if there is one, and yields a header and then its rows.
"""

import argparse
import os
import tempfile
from pathlib import Path

from against import against
from cards import presets
from commands import growth, sweeping, waiting
from house import house_compiling, house_rules
from learning import learning
from measuring import Rows, built
from mistakes import mistakes
from other_simulators import open_spiel
from own_games import own_games
from own_metrics import own_metrics
from speed import breadth, processors, speed
from workbench import workbench

TABLES = [
    speed,
    own_metrics,
    own_games,
    learning,
    processors,
    breadth,
    mistakes,
    presets,
    house_rules,
    house_compiling,
    growth,
    waiting,
    sweeping,
    workbench,
    open_spiel,
]


def print_table(rows: Rows) -> None:
    """Prints Markdown, a row as soon as it is measured."""
    header = next(rows)
    print(f"| {' | '.join(header)} |")
    print("|" + " --- |" * len(header))
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    tables = {table.__name__: table for table in TABLES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, help="yardstick.c, or a program built from it")
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--against", metavar="COMMIT", help="print only the speeds as multiples of that commit's")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = None
        if options.yardstick:
            program = built(options.yardstick, Path(folder))
        os.chdir(Path(__file__).parents[1])  # the tables name files of the project
        if options.against:
            print_table(against(options.against, program))
            return
        for name in options.only:
            print(f"\n{name}\n")
            print_table(tables[name](program))


if __name__ == "__main__":
    main()
