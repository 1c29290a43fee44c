import shutil
import subprocess

import pytest

from scans.feeds.lookup import smallest_clear_version
from scans.fixes.editing import Upgrade, edit
from scans.fixes.patches import combine
from scans.readers.sources import read_files
from tests.advisories import advisory, load

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def patched(db, tmp_path):
    """A file after `git apply` of its patches, or None if it got none."""
    load(
        advisory("PY-1", "my-widget", fixed="1.5"),
        advisory("PY-2", "gadget", fixed="3.0"),
        advisory("MVN-1", "org.acme:core", ecosystem="Maven", fixed="1.5"),
    )

    def patched(path, content):
        [document] = read_files([(path, content)]).documents
        found = {each: smallest_clear_version(each, "high") for each in document.components}
        edits = edit(document, content, {each: Upgrade(to, "high") for each, to in found.items() if to})
        if not edits:
            return None
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
        patch = combine(each.patch for each in edits.values())
        subprocess.run(
            ["git", "apply", "--whitespace=nowarn"], input=patch.encode(), cwd=tmp_path, check=True
        )
        return (tmp_path / path).read_bytes()

    return patched


def pom(properties, **versions):
    dependencies = "".join(
        f"<dependency><groupId>org.acme</groupId><artifactId>{name}</artifactId>\n"
        f"<version>{version}</version></dependency>\n"
        for name, version in versions.items()
    )
    return (
        '<project xmlns="http://maven.apache.org/POM/4.0.0"><!-- 路由器 <version>1.0</version> -->\n'
        "<groupId>org.acme</groupId><artifactId>app</artifactId><version>1.0</version>\n"
        f"<properties>{properties}</properties>\n<dependencies>\n{dependencies}</dependencies></project>"
    ).encode()


@pytest.mark.parametrize(
    "template",
    [
        b"my-widget==%b",
        b"\xef\xbb\xbfMy_Widget[tls] == %b ; python_version > '1.0'  # was 1.0\r\nother==1.0\r\n",
        b"# my-widget==1.0\nmy-widget-extra==1.0\n  my.widget===%b\n\x0c\n\n\n\n# caf\xe9\n",
    ],
)
def test_only_the_pinned_version_changes(patched, template):
    assert patched("requirements.txt", template % b"1.0") == template % b"1.5"


@pytest.mark.parametrize("path", ["requirements.txt", 'my "app"/requirements.txt', "韌體/requirements.txt"])
def test_patches_of_neighbouring_lines_apply_together(patched, path):
    assert patched(path, b"my-widget==1.0\ngadget==2.0") == b"my-widget==1.5\ngadget==3.0"


@pytest.mark.parametrize(
    "content",
    [
        b"my-widget==1.0 \\\n    --hash=sha256:00ff\n",
        b"my-widget==1.0 \\\r\n    --hash=sha256:00ff\r\n",
        b"my-widget==1.0,<1.2\n",
        b"my-widget==1.0\nhttps://files.example/my_widget-1.0-py3-none-any.whl\n",
        b"my-widget==1.0  # caf\xe9\n",
        "my-widget==1.0\n".encode("utf-16"),
    ],
)
def test_a_requirement_that_a_text_edit_would_not_fix_gets_no_patch(patched, content):
    assert patched("requirements.txt", content) is None


def test_a_pom_version_is_changed_in_place(patched):
    assert patched("pom.xml", pom("", core=" 1.0 ", api="1.0")) == pom("", core=" 1.5 ", api="1.0")


def test_a_pom_version_is_changed_in_its_property(patched):
    properties = "<acme>${base}</acme><base>%s</base><other>1.0</other>"
    assert patched("pom.xml", pom(properties % "1.0", core="${acme}")) == pom(
        properties % "1.5", core="${acme}"
    )


def test_the_projects_own_version_is_never_changed(patched):
    assert patched("pom.xml", pom("", core="${project.version}")) is None


def test_a_shared_property_takes_the_highest_upgrade(patched):
    load(advisory("MVN-2", "org.acme:api", ecosystem="Maven", fixed="1.10"))
    before = pom("<acme>1.0</acme>", core="${acme}", api="${acme}")
    assert patched("pom.xml", before) == before.replace(b"<acme>1.0", b"<acme>1.10")


def test_a_shared_property_stays_if_raising_it_would_bring_a_new_finding(patched):
    load(advisory("MVN-2", "org.acme:api", ecosystem="Maven", introduced="1.4"))
    assert patched("pom.xml", pom("<acme>1.0</acme>", core="${acme}", api="${acme}")) is None


def test_a_pom_in_a_legacy_encoding_gets_no_patch(patched):
    content = b'<?xml version="1.0" encoding="Big5"?>' + pom("", core="1.0").decode().encode("big5")
    assert patched("pom.xml", content) is None
