import io

import pytest
from django.core.management import call_command


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    """These tests look at every stored file, so each has a storage of its own."""
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


def stored(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def output_of(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()
