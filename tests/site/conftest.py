from pathlib import Path

import pytest
from django.core.management import call_command

PLAN = Path(__file__).with_name("plan.yaml").read_text(encoding="utf-8")


@pytest.fixture
def command(capsys):
    def run(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    return run


@pytest.fixture
def apply(tenant, tmp_path, command):
    """Applies plan.yaml, or another text, to the tenant that the test runs in."""

    def run(text=PLAN, *flags, encoding="utf-8"):
        (file := tmp_path / "plan.yaml").write_text(text, encoding=encoding)
        return command("apply", str(file), *flags).splitlines()

    return run
