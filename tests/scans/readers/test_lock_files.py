import pytest

from tests.scans.readers.lock_samples import LOCKS, NPM_PURLS
from tests.scans.readers.reading import document, listed, read, refusal


@pytest.mark.parametrize("name", LOCKS)
def test_a_lock_file_lists_its_third_party_packages(name):
    content, expected = LOCKS[name]
    assert listed(content, name) == expected
    assert (read(content, name).kind, document(content, name).format) == ("lock", name)


def test_the_first_npm_format_nests_and_aliases():
    nick = {"version": "npm:@acme/real@2.0.0", "dependencies": {"deep": {"version": "1.1.0"}}}
    others = {"own": {"version": "file:libs/own"}, "edge": {"version": "github:acme/edge#00"}}
    assert listed({"lockfileVersion": 1, "dependencies": {"nick": nick, **others}}) == ["edge?", *NPM_PURLS]


def test_a_patched_yarn_package_counts_once():
    content = """__metadata:
  version: 8

"deep@npm:^1.0.0":
  version: 1.1.0
  resolution: "deep@npm:1.1.0"

"deep@patch:deep@npm%3A^1.0.0#./fix.patch":
  version: 1.1.0
  resolution: "deep@patch:deep@npm%3A1.1.0#./fix.patch::version=1.1.0"

? "nick@npm:@acme/real@^2"
: version: 2.0.0
  resolution: "@acme/real@npm:2.0.0"

"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
"""
    assert listed(content) == NPM_PURLS


@pytest.mark.parametrize(
    "keys",
    [
        ("/@acme/real/2.0.0_@acme+peer@1.0.0", "/deep/1.1.0_peer@3.0.0"),
        ("/@acme/real@2.0.0(@acme/peer@1.0.0)", "/deep@1.1.0(peer@3.0.0)"),
        ("registry.example/@acme/real/2.0.0", "registry.example/deep@1.1.0"),
    ],
)
def test_older_pnpm_keys_lose_their_peers(keys):
    entries = "".join(f"  {key}:\n    dev: false\n" for key in keys)
    assert listed(f"lockfileVersion: 5.4\npackages:\n{entries}") == NPM_PURLS


@pytest.mark.parametrize(
    "line",
    [
        "kit",
        "kit>=1.0",
        "kit==1.*",
        "kit~=1.2",
        "kit @ git+https://git.example/kit",
        "-e git+ssh://x#egg=kit",
    ],
)
def test_an_unpinned_requirement_is_unchecked_and_a_gap(line):
    content = f"other==1.0\n{line}\n"
    assert listed(content) == ["kit?", "pkg:pypi/other@1.0"]
    (gap,) = document(content, "requirements.txt").gaps
    assert gap.say().startswith("requirements.txt: Line 2 does not pin")


def test_a_wheel_pins_its_version():
    assert listed("https://files.example/kit-1.2-py3-none-any.whl", "requirements.txt") == [
        "pkg:pypi/kit@1.2"
    ]


def test_a_stray_backslash_does_not_swallow_the_next_requirement():
    assert listed("a==1 --hash=sha256:00 \\\n\nb==2\n") == ["pkg:pypi/a@1", "pkg:pypi/b@2"]


def test_a_line_that_pip_would_refuse_is_a_gap():
    (gap,) = document("a==1\nb=2\n").gaps
    assert gap.say() == "upload: Line 2 cannot be read: b=2"


def test_a_password_in_a_requirement_is_not_repeated():
    assert "secret" not in repr(document("a==1\ngit+https://user:secret@git.example/b.git\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LOCKS["pom.xml"][0], "only direct dependencies"),
        (LOCKS["go.mod"][0].replace("go 1.22", "go 1.16"), "Before Go 1.17"),
        ("-r base.txt\na==1\n", "includes base.txt"),
    ],
)
def test_a_list_that_cannot_be_complete_says_so(content, cause):
    (gap,) = document(content).gaps
    assert cause in gap.say()


@pytest.mark.parametrize("name", ["yarn.lock", "go.mod", "Gemfile.lock", "gradle.lockfile", "Cargo.lock"])
def test_an_unresolved_merge_is_refused_with_its_line(name):
    content = LOCKS[name][0]
    line = content.count("\n") + 1
    assert f"line {line}" in refusal(f"{content}<<<<<<< HEAD\n", name).lower()


@pytest.mark.parametrize("name", [name for name in LOCKS if name != "requirements.txt"])
@pytest.mark.parametrize("content", ["{}", "<html></html>", "Not found"])
def test_something_else_under_a_lock_files_name_is_not_an_empty_list(name, content):
    assert refusal(content, name).startswith(f"{name}: ")
