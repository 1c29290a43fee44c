"""The tools that ops have defined in SCAN_TOOLS."""

from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from scans.external.presets import PRESETS, Tool
from scans.models.targets import BUILTIN


def defined_tools() -> dict[str, Tool]:
    try:
        definitions = msgspec.convert(settings.SCAN_TOOLS, dict[str, dict[str, Any]])
    except msgspec.ValidationError as error:
        raise ImproperlyConfigured(f"SCAN_TOOLS must map each name to an object: {error}") from None
    return {name: _tool(name, dict(fields)) for name, fields in definitions.items()}


def _tool(name: str, fields: dict[str, Any]) -> Tool:
    if name == BUILTIN or not 0 < len(name) <= 50:
        raise ImproperlyConfigured(f"SCAN_TOOLS: {name!r} cannot be a tool's name.")
    preset = PRESETS.get(str(fields.pop("preset", name)))
    if not preset and not fields.get("command"):
        raise ImproperlyConfigured(f"SCAN_TOOLS: {name} needs a command, or a preset: {', '.join(PRESETS)}.")
    try:
        tool = msgspec.convert((msgspec.structs.asdict(preset) if preset else {}) | fields, Tool)
    except msgspec.ValidationError as error:
        raise ImproperlyConfigured(f"SCAN_TOOLS: {name}: {error}") from None
    if not any("{source}" in argument for argument in tool.command[1:]):
        raise ImproperlyConfigured(
            f"SCAN_TOOLS: the command of {name} must name the folder to scan as {{source}}."
        )
    return msgspec.structs.replace(tool, env=preset.env | tool.env) if preset else tool
