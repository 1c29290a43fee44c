"""From a file's bytes to a plan."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml
from django.core.exceptions import ValidationError

from compliance_site.apply.shapes import Plan

MAX_BYTES = 32 * 2**20
MAX_VALUES = 2_000_000
MAX_DEPTH = 20
NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"


class TextLoader(yaml.CSafeLoader):
    """Keeps scalars as typed, so that version 2.10 is not 2.1 and the key `no` is not False."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (NULL, MERGE)]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def check_size(data: bytes) -> None:
    """Counts values as they will be once aliases are expanded, without expanding them."""
    count, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, TextLoader):
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        if count > MAX_VALUES or len(opened) > MAX_DEPTH:
            raise ValidationError(f"it holds over {MAX_VALUES:,} values or {MAX_DEPTH} levels")


def check_unique(kind: str, keys: Iterable[str]) -> None:
    for key, times in Counter(keys).items():
        if not key.strip():
            raise ValidationError(f"{kind}: one has an empty key")
        if times > 1:
            raise ValidationError(f"{kind}: {key} is described twice")


def read_plan(path: Path) -> Plan:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValidationError(f"it is over {MAX_BYTES // 2**20} MB")
    try:
        check_size(data)
        plan = msgspec.convert(yaml.load(data, TextLoader), Plan, strict=False)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValidationError(f"line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise ValidationError("it is not text in UTF-8 or UTF-16") from None
    except msgspec.ValidationError as error:
        raise ValidationError(str(error).replace("$.", "")) from None
    check_unique("users", (user.email.lower() for user in plan.users))
    for kind in ("systems", "projects", "schedules"):
        check_unique(kind, (shape.key for shape in getattr(plan, kind)))
    for kind in ("audits", "targets", "jobs"):
        check_unique(kind, (shape.key for project in plan.projects for shape in getattr(project, kind)))
    for system in plan.systems:
        check_unique(f"versions of {system.key}", (version.version for version in system.versions))
    return plan
