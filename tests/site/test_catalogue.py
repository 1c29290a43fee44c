import re
import shutil
import subprocess
import sys
from pathlib import Path

import polib
import pytest

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("locale/zh_Hant/LC_MESSAGES/django.po")
PACKAGES = ["compliance_site", "recurrence", "support_end", "alerts", "scans", "core"]


def translations(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural[0] for entry in entries}


def test_the_compiled_catalogue_matches_its_source():
    source, compiled = polib.pofile(ROOT / CATALOGUE), polib.mofile(ROOT / CATALOGUE.with_suffix(".mo"))
    assert translations(compiled) == translations(source.translated_entries())


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_every_marked_string_is_translated(tmp_path):
    for folder in (*PACKAGES, "locale"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    make = [sys.executable, "-m", "django", "makemessages", "--locale=zh_Hant"]
    subprocess.run(make, cwd=tmp_path, env={"PATH": str(Path(shutil.which("xgettext")).parent)}, check=True)
    found = polib.pofile(tmp_path / CATALOGUE)
    assert [entry.msgid for entry in (*found.untranslated_entries(), *found.fuzzy_entries())] == []


def test_a_translation_keeps_its_named_placeholders():
    def names(text):
        return set(re.findall(r"%\(\w+\)\w", text))

    entries = polib.pofile(ROOT / CATALOGUE).translated_entries()
    chinese = zip(entries, translations(entries).values(), strict=True)
    assert [
        entry.msgid for entry, text in chinese if names(text) != names(entry.msgid_plural or entry.msgid)
    ] == []
