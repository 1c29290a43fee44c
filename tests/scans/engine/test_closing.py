import pytest

from tests.advisories import advisory, load
from tests.scans.builders import archive, sbom, scan
from tests.scans.engine.reports import at_line, sarif, trivy
from tests.scans.engine.steps import NEW, OLD, OTHER, events, rescan, states

FLASK, CLICK = "flask==1.0\n", "click==8.0\n"
MONOREPO = archive({"api/requirements.txt": FLASK, "web/requirements.txt": CLICK})
NPM_LOCK = b'{"lockfileVersion": 3, "packages": {"node_modules/left-pad": {"version": "1.3.0"}}}'
CASES = {
    "upgraded": ("fixed", sbom(OLD), sbom(NEW)),
    "removed": ("fixed", sbom(OLD), sbom(OTHER)),
    "one of two versions upgraded": ("open", sbom(OLD, "pkg:pypi/flask@1.1"), sbom(OLD, NEW)),
    "lost its version": ("open", sbom(OLD), sbom("pkg:pypi/flask", OTHER)),
    "lost its purl": ("open", sbom(OLD), sbom({"type": "library", "name": "Flask", "version": "1.0"}, OTHER)),
    "an empty report after an SBOM": ("open", sbom(OLD), sarif()),
    "a lock file after an SBOM": ("open", sbom(OLD), CLICK),
    "another ecosystem's lock file": ("open", FLASK, NPM_LOCK),
    "an SBOM took over from a lock file": ("fixed", FLASK, sbom(OLD), sbom(NEW)),
    "now unpinned": ("open", FLASK, "flask>=1\n" + CLICK),
    "upgraded beside an unpinned one": ("fixed", FLASK, "flask==2.0\nclick\n"),
    "gone from a file with gaps": ("open", FLASK, "-r more.txt\n" + CLICK),
    "its folder was deleted": ("fixed", MONOREPO, archive({"web/requirements.txt": CLICK})),
    "its file is unreadable": (
        "open",
        archive({"api/Pipfile.lock": '{"_meta": {}, "default": {"flask": {"version": "==1.0"}}}'}),
        archive({"api/Pipfile.lock": '{"_meta": {', "web/requirements.txt": "flask==2.0"}),
    ),
    "only its manifest is left": (
        "open",
        MONOREPO,
        archive({"api/pyproject.toml": '[project]\ndependencies = ["flask"]', "web/requirements.txt": CLICK}),
    ),
    "upgraded in the next release's folder": (
        "fixed",
        archive({"app-1/requirements.txt": FLASK}),
        archive({"app-2/requirements.txt": "flask==2.0\nclick\n"}),
    ),
    "gone from its scanner's report": ("fixed", trivy("CVE-2026-0001"), trivy()),
    "no longer reported at that version": (
        "withdrawn",
        sarif(at_line(1)),
        sarif(at_line(1, suppressions=[{"kind": "inSource"}])),
    ),
    "gone from another scanner's report": ("open", sarif(at_line(1)), sarif(tool="Other")),
    "an SBOM after a report": ("open", trivy("CVE-2026-0001"), sbom(NEW)),
    "gone from a report, but still in the SBOM": ("open", sbom(OLD), trivy("GHSA-1"), trivy()),
}


@pytest.mark.parametrize("case", CASES)
def test_only_the_same_tool_reading_the_same_places_closes_a_finding(target, case):
    state, *sources = CASES[case]
    for source in sources:
        data, name = (source.encode(), "requirements.txt") if isinstance(source, str) else (source, "upload")
        run = scan(target, data, name)
        assert (run.status, run.error) == ("done", "")
    assert states(target) == [state]


def test_a_fix_resets_what_was_announced_and_the_finding_can_return(target):
    scan(target, sbom(OLD))
    target.findings.update(announced_severity="high", announced_exploited=True)
    assert events(scan(target, sbom(NEW))) == ["fixed"]
    fixed = target.findings.get()
    assert (fixed.announced_severity, fixed.announced_exploited, bool(fixed.closed_at)) == ("", False, True)
    assert events(scan(target, sbom(OLD))) == ["returned"]
    assert target.findings.values_list("pk", "state", "closed_at").get() == (fixed.pk, "open", None)


def test_an_advisory_that_goes_and_returns_is_never_a_fix(target):
    scan(target, sbom(OLD))
    target.findings.update(announced_severity="high")
    load(advisory("GHSA-1", "flask", fixed="0.5"))
    assert events(rescan(target)) == ["withdrawn"]
    assert target.findings.get().announced_severity == "high"
    load(advisory("GHSA-1", "flask", fixed="2.0"))
    assert events(rescan(target)) == ["returned"]


def test_a_scan_that_checks_nothing_fails_and_closes_nothing(target):
    scan(target, sbom(OLD))
    run = scan(target, sbom("pkg:yocto/busybox@1.36", {"type": "library", "name": "bootloader"}))
    assert (run.status, run.error) == ("failed", "0 of 2 components could be checked.")
    assert [problem["path"] for problem in run.problems] == ["pkg:yocto/busybox@1.36", "bootloader"]
    assert states(target) == ["open"]


def test_a_debian_package_with_an_epoch_is_unchecked(target):
    run = scan(target, sbom("pkg:deb/debian/flask@1:1.0-1", OTHER))
    assert (run.checked, run.unchecked, states(target)) == (1, 1, [])


def test_many_unchecked_components_are_counted_and_a_few_are_named(target):
    run = scan(target, sbom(OTHER, *(f"pkg:generic/part-{number}@1" for number in range(50))))
    assert (run.unchecked, len(run.problems), run.problems[-1]["values"]) == (50, 21, {"count": 30})


def test_an_unreadable_lock_file_makes_the_run_partial(target):
    run = scan(target, archive({"requirements.txt": FLASK, "web/package-lock.json": "{"}))
    assert (run.status, run.partial, run.problems[0]["path"]) == ("done", True, "web/package-lock.json")
