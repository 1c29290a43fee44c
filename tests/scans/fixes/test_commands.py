import shlex

import pytest

from scans.fixes.commands import COMMANDS, upgrade_command
from scans.readers.contents import Component
from scans.readers.formats import LOCK_READERS


def command(path, name, upgrade="2.0.0"):
    return upgrade_command(path, path.rpartition("/")[2], Component("", name, "1.0.0", ""), upgrade)


def test_every_kind_of_lock_file_has_a_command():
    assert COMMANDS.keys() == LOCK_READERS.keys()


@pytest.mark.parametrize(
    ("path", "name", "expected"),
    [
        ("web/package-lock.json", "@acme/ui", "cd ./web && npm install @acme/ui@2.0.0"),
        ("Cargo.lock", "widget", "cargo update --package widget@1.0.0 --precise 2.0.0"),
        ("go.mod", "git.example/widget", "go get git.example/widget@v2.0.0"),
        ("go.mod", "stdlib", "go get go@2.0.0"),
        ("yarn.lock", "--registry=x", ""),
    ],
)
def test_a_command_is_the_package_managers_own(path, name, expected):
    assert command(path, name) == expected


def test_names_and_folders_stay_single_words():
    words = shlex.split(command("-my app;/yarn.lock", "a b$(c){new}'"))
    assert words == ["cd", "./-my app;", "&&", "yarn", "add", "a b$(c){new}'@2.0.0"]
