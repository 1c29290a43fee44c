"""The `duecourse` command, which is also `manage.py`."""

import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
