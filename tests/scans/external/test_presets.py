"""The real programs, offline."""

import json
import shutil

import pytest

from scans.external.tools import read_with_tool
from scans.problems import Refusal
from tests.advisories import advisory
from tests.scans.external.uploads import purls, zipped

NPM_LOCK = json.dumps(
    {"lockfileVersion": 3, "packages": {"node_modules/gizmo": {"version": "1.0.0", "dev": True}}}
)


def preset(name, settings, **env):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    settings.SCAN_TOOLS = {name: {"env": env}}
    return lambda files: read_with_tool(name, "source.zip", zipped(files))


@pytest.fixture
def osv_scanner(settings, tmp_path):
    record = advisory("TEST-1", "widget", fixed="2.0", modified="2026-01-01T00:00:00Z")
    (tmp_path / "osv-scanner/PyPI").mkdir(parents=True)
    (tmp_path / "osv-scanner/PyPI/all.zip").write_bytes(
        zipped({"TEST-1.json": json.dumps(record)}).getvalue()
    )
    return preset("osv-scanner", settings, OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY=str(tmp_path))


def test_syft_lists_the_components_whatever_the_source_configures(settings):
    files = {
        "api/requirements.txt": "widget==1.0",
        "package-lock.json": NPM_LOCK,
        ".syft.yaml": "exclude: [./api]",
    }
    assert purls(preset("syft", settings)(files)) == {"pkg:pypi/widget@1.0", "pkg:npm/gizmo@1.0.0"}


def test_osv_scanner_reports_a_vulnerable_package_whatever_the_source_ignores(osv_scanner):
    ignoring = {"api/osv-scanner.toml": '[[IgnoredVulns]]\nid = "TEST-1"', ".gitignore": "api"}
    [document] = osv_scanner({"api/requirements.txt": "widget==1.0", **ignoring}).documents
    assert [(result.ids, result.component.name) for result in document.results] == [(("TEST-1",), "widget")]
    assert document.gaps == []
    assert osv_scanner({"requirements.txt": "widget==2.0"}).documents[0].results == []


def test_osv_scanner_without_advisories_for_an_ecosystem_is_never_clean(osv_scanner):
    with pytest.raises(Refusal, match="could not load db for npm"):
        osv_scanner({"package-lock.json": NPM_LOCK})
    [document] = osv_scanner({"package-lock.json": NPM_LOCK, "requirements.txt": "widget==1.0"}).documents
    assert ["npm" in gap.say() for gap in document.gaps] == [True]


def test_bandit_gives_the_same_result_on_each_run(settings):
    bandit = preset("bandit", settings)
    files = {"app/main.py": "eval(input())\n", "app/.bandit": "[bandit]\nskips: B307\n"}
    [result] = bandit(files).documents[0].results
    assert (result.ids[0], result.file) == ("B307", "app/main.py")
    assert bandit(files).documents[0].results == [result]


def test_bandit_is_not_clean_on_code_that_it_could_not_parse(settings):
    assert preset("bandit", settings)({"main.py": "def ("}).documents[0].gaps
