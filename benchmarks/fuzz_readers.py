"""Feed the readers mutated copies of sample files. Every failure must be a refusal that names a file.

python -m benchmarks.fuzz_readers FOLDER SECONDS [--seed N]
"""

import argparse
import gzip
import io
import json
import re
import sys
import tarfile
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from scans.problems import Refusal
from scans.readers.sources import read_source
from scans.readers.vex import read_vex

LARGEST_SAMPLE = 250_000
SLOW_SECONDS = 2
TOKENS = (
    *(
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\r",
        b"\n",
        b"\\",
        b'"',
        b"@",
        b"/",
        b":",
        b"%",
        b"%00",
        b"#",
        b" ",
        b"(",
    ),
    *(
        b"=>",
        b"${a}",
        b"\\u0000",
        b"\\ud800",
        b"&a ",
        b"*a",
        b"<text>",
        b"<![CDATA[",
        b"-1",
        b"1e999",
        b"9" * 5000,
    ),
    *(b"[" * 3000, b"<a>" * 3000, b"a." * 3000, b" " * 30_000, b"a" * 30_000),
)
VALUES: tuple[Any, ...] = (
    None,
    True,
    -1,
    2**70,
    1.5,
    "",
    " ",
    "\0",
    "pkg:",
    "CVSS:3.1/",
    "nan",
    [],
    [None],
    {},
    [{}],
)


def mutate_bytes(random: Random, data: bytes) -> bytes:
    for _ in range(random.choice((1, 1, 2, 5))):
        start = random.randint(0, len(data))
        end = start + random.choice((0, 1, 1, 4, 40, 1000))
        source = random.randint(0, len(data))
        piece = random.choice(
            (b"", random.randbytes(end - start), random.choice(TOKENS), data[source : source + 80])
        )
        data = data[:start] if random.random() < 0.05 else data[:start] + piece + data[end:]
    return data


def mutate_word(random: Random, data: bytes) -> bytes:
    """Replace one value of XML or text, which mostly leaves its syntax whole."""
    word = re.compile(rb'(?<=[>" ])[^<>"\s]+').search(data, random.randint(0, len(data)))
    return data[: word.start()] + random.choice((b"", *TOKENS)) + data[word.end() :] if word else data


def mutate_json(random: Random, data: bytes) -> bytes:
    """Replace or remove one value, since a changed byte seldom gets past the JSON parser."""
    try:
        root = node = json.loads(data)
    except ValueError:
        return mutate_word(random, data)
    while node and isinstance(node, dict | list):
        key: Any = random.choice(list(node)) if isinstance(node, dict) else random.randrange(len(node))
        if node[key] and isinstance(node[key], dict | list) and random.random() < 0.85:
            node = node[key]
            continue
        if random.random() < 0.3:
            del node[key]
        else:
            node[key] = random.choice(VALUES)
        break
    return json.dumps(root).encode()


def pack(random: Random, name: str, data: bytes) -> bytes:
    packed = io.BytesIO()
    match random.choice(("zip", "gzip", "tar", "tar", "gz", "bz2", "xz")):
        case "gzip":
            return gzip.compress(data, mtime=0)
        case "zip":
            with zipfile.ZipFile(packed, "w") as zipped:
                zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        case method:
            mode: Any = "w" if method == "tar" else f"w:{method}"
            with tarfile.open(fileobj=packed, mode=mode) as tarred:
                entry = tarfile.TarInfo(random.choice(("", "深/")) + name)
                entry.size = len(data)
                tarred.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def attempt(name: str, data: bytes, as_vex: bool) -> str:
    """Raises for anything but a result that can be stored, or a refusal that can be shown."""
    result: object
    try:
        result = read_vex(name, data) if as_vex else read_source(name, io.BytesIO(data))
    except Refusal as refusal:
        result, outcome = refusal.problem.say(), "refused"
        if not refusal.problem.path:
            raise
    else:
        outcome = "read"
    if re.search(rb"(?<!\\)\\u0000", msgspec.json.encode(result)):
        raise ValueError("a NUL, which PostgreSQL cannot store")
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = [path for path in sorted(options.folder.rglob("*")) if path.is_file()]
    samples = [(path, path.read_bytes()) for path in files if path.stat().st_size <= LARGEST_SAMPLE]
    if not samples:
        parser.error(f"{options.folder} holds no file of up to {LARGEST_SAMPLE} bytes")
    counts = Counter({"read": 0, "refused": 0, "crashed": 0, "slow": 0})
    deadline, case = time.monotonic() + options.seconds, 0
    while time.monotonic() < deadline:
        random = Random(f"{options.seed} {(case := case + 1)}")
        path, data = random.choice(samples)
        as_vex = bool(re.search(rb'openvex|"affects"|<affects>', data)) and random.random() < 0.7
        data = random.choice((mutate_bytes, mutate_word, mutate_json))(random, data)
        if not as_vex and random.random() < 0.15:
            data = pack(random, path.name, data)
            data = mutate_bytes(random, data) if random.random() < 0.8 else data
        started = time.process_time()
        try:
            counts[attempt(path.name, data, as_vex)] += 1
        except Exception:
            counts["crashed"] += 1
            print(f"case {case}, from {path}:\n{traceback.format_exc(limit=-2)}", file=sys.stderr)
        if time.process_time() - started > SLOW_SECONDS:
            counts["slow"] += 1
            print(f"case {case}, from {path}: slow", file=sys.stderr)
    print(
        f"{case} cases from {len(samples)} samples:", ", ".join(f"{n} {word}" for word, n in counts.items())
    )
    return int(bool(counts["crashed"] or counts["slow"]))


if __name__ == "__main__":
    sys.exit(main())
