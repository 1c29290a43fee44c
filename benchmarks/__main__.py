"""Every benchmark and its peers, one after the other. docs/figures.md says what must be installed."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    feeds = str(parser.parse_args().feeds.resolve())
    runs = [
        ["tick_peers"],
        ["ticking", "--jobs", "1000000", "--tenants", "1000", "--passes", "1"],
        ["matching", feeds],
        ["matching", feeds, "--postgres", "--no-peer"],
        ["uploading", feeds],
        ["uploading", feeds, "--postgres"],
        ["watch", feeds],
        ["mailing", "--postgres"],
        ["firing"],
        ["firing", "--postgres"],
        ["pages"],
        ["pages", "--postgres"],
        ["packing"],
        ["everyday", feeds],
    ]
    failed = []
    for name, *arguments in runs:
        print(f"\n{' '.join([name, *arguments])}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *arguments], cwd=ROOT):
            failed.append(name)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
