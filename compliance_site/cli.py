"""The `duecourse` command, which is also `manage.py`."""

import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # names are in any script
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
