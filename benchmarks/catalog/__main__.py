"""Writes docs/catalog.md, or keeps a result for it: python -m benchmarks.catalog"""

import argparse

import tiltyard
from benchmarks.catalog.results import Attempt, Audit, Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("audit", help="Audit a job on 50 seeds.").add_argument("job")
    attempt = commands.add_parser("attempt", help="Keep an episode of blind play.")
    for name in ("store", "episode", "review"):
        attempt.add_argument(name)
    options = parser.parse_args()
    if options.command == "audit":
        audit = Audit.run(options.job)
        Results.read(options.job).model_copy(update={"audit": audit}).write(options.job)
    elif options.command == "attempt":
        with tiltyard.Store(options.store) as store:
            episode = store.episode(options.episode)
        results, new = (
            Results.read(job := episode.environment.name),
            Attempt.of(episode, options.review),
        )
        others = [each for each in results.attempts if each.seed != new.seed]
        results.model_copy(update={"attempts": (*others, new)}).write(job)
    else:
        from benchmarks.catalog.page import PAGE, page

        PAGE.write_text(page())


if __name__ == "__main__":
    main()
