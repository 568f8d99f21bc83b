"""Time the registered command on varied calls, beside an empty Python start, and each agent's beside the first.

Fails when p95 reaches 50 ms.
"""

import sys
from itertools import islice

from benchmarks import agents, calls
from benchmarks.bench import bench, parser

BUDGET = 50  # milliseconds


def main() -> None:
    args = parser(__doc__).parse_args()
    with bench(args.settings) as here:
        times = here.race(islice(calls.synthetic(here.project), args.calls), {})
    for name, measured in times.items():
        print(f"{name:<14}p50 / p95 / p99: {measured} ms")
    with bench(args.settings) as here:
        for what, target, figure, met in agents.rows(here, args.calls // 2):
            print(f"{what}: {figure}" + ("" if met is None else f" ({'' if met else 'not '}{target})"))
    if times["sayso"].at(95) >= BUDGET:
        sys.exit(f"p95 is not under {BUDGET} ms.")


if __name__ == "__main__":
    main()
