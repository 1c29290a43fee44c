"""Small scanners' reports."""

import json


def trivy(*flaws):
    """Each flaw is an id, or an id and fields to override."""
    base = {"PkgName": "flask", "InstalledVersion": "1.0", "Severity": "HIGH"}
    pairs = [(flaw, {}) if isinstance(flaw, str) else flaw for flaw in flaws]
    found = [{"VulnerabilityID": id_, **base, **fields} for id_, fields in pairs]
    results = [{"Target": "requirements.txt", "Class": "lang-pkgs", "Type": "pip", "Vulnerabilities": found}]
    report = {"SchemaVersion": 2, "ArtifactName": "image", "ArtifactType": "filesystem", "Results": results}
    return json.dumps(report).encode()


def sarif(*results, tool="Linter"):
    runs = [{"tool": {"driver": {"name": tool}}, "results": list(results)}]
    return json.dumps({"version": "2.1.0", "runs": runs}).encode()


def at_line(line, snippet=None, **fields):
    region = {"startLine": line} | ({"snippet": {"text": snippet}} if snippet else {})
    location = {"physicalLocation": {"artifactLocation": {"uri": "app.py"}, "region": region}}
    return {
        "ruleId": "R1",
        "level": "error",
        "message": {"text": "Unsafe call"},
        "locations": [location],
    } | fields
