"""Each scanner's way of saying that CVE-2027-1, of high severity, is in deep 1.1.0."""

from tests.scans.readers.sbom_samples import PURL, bom


def sarif(*results, tool="Lint", rules=(), **run):
    driver = {"name": tool, "rules": list(rules)}
    return {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": list(results), **run}]}


TRIVY_TARGET = {
    "Target": "package-lock.json",
    "Type": "npm",
    "Vulnerabilities": [
        {
            "VulnerabilityID": "CVE-2027-1",
            "PkgName": "deep",
            "InstalledVersion": "1.1.0",
            "FixedVersion": "1.2.0",
            "Severity": "HIGH",
        }
    ],
}
OSV_RECORD = {
    "id": "GHSA-1",
    "aliases": ["CVE-2027-1"],
    "database_specific": {"severity": "HIGH"},
    "affected": [
        {
            "package": {"name": "deep", "ecosystem": "npm"},
            "ranges": [
                {
                    "type": "SEMVER",
                    "events": [
                        {"introduced": "0"},
                        {"fixed": "0.9.0"},
                        {"introduced": "1.0.0"},
                        {"fixed": "1.2.0"},
                    ],
                }
            ],
        }
    ],
}
REPORTS = {
    "trivy.json": {"SchemaVersion": 2, "Results": [TRIVY_TARGET, {"Target": "os", "Vulnerabilities": None}]},
    "trivy-old.json": [TRIVY_TARGET],
    "trivy-cluster.json": {"ClusterName": "test", "Resources": [{"Results": [TRIVY_TARGET]}]},
    "grype.json": {
        "matches": [
            {
                "vulnerability": {"id": "GHSA-1", "severity": "High", "fix": {"versions": ["1.2.0"]}},
                "relatedVulnerabilities": [{"id": "CVE-2027-1", "severity": "Critical"}],
                "artifact": {"name": "deep", "version": "1.1.0", "purl": PURL},
            }
        ],
        "descriptor": {"name": "grype"},
    },
    "osv.json": {
        "results": [
            {
                "source": {"path": "package-lock.json"},
                "packages": [
                    {
                        "package": {"name": "deep", "version": "1.1.0", "ecosystem": "npm"},
                        "vulnerabilities": [OSV_RECORD],
                    }
                ],
            }
        ]
    },
    "trivy.sarif": sarif(
        {
            "ruleId": "CVE-2027-1",
            "level": "error",
            "message": {"text": "Package: deep\nInstalled Version: 1.1.0\nFixed Version: 1.2.0"},
        },
        tool="Trivy",
    ),
    "grype.sarif": sarif(
        {
            "ruleId": "CVE-2027-1-deep",
            "message": {"text": "The path /app reports deep at version 1.1.0 which"},
        },
        tool="Grype",
        rules=[
            {
                "id": "CVE-2027-1-deep",
                "help": {
                    "text": "Vulnerability CVE-2027-1\nPackage: deep\nVersion: 1.0.0\nFix Version: 1.2.0"
                },
                "properties": {"security-severity": "7.5"},
            }
        ],
    ),
    "osv.sarif": sarif(
        {
            "ruleId": "GHSA-1",
            "level": "error",
            "message": {
                "text": "Package 'deep@1.1.0' is vulnerable to 'GHSA-1' (also known as 'CVE-2027-1')."
            },
        },
        tool="osv-scanner",
    ),
    "report.cdx.json": bom(
        PURL, vulnerabilities=[{"id": "CVE-2027-1", "ratings": [{"score": 7.5}], "affects": [{"ref": PURL}]}]
    ),
    "report.cdx.xml": f"""<bom xmlns="http://cyclonedx.org/schema/bom/1.5">
<components><component bom-ref="a"><name>deep</name><purl>{PURL}</purl></component></components>
<vulnerabilities><vulnerability><id>CVE-2027-1</id>
  <ratings><rating><method>CVSSv31</method><vector>AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N</vector></rating></ratings>
  <affects><target><ref>a</ref></target></affects>
</vulnerability></vulnerabilities></bom>""",
    "report-old.cdx.xml": f"""<bom xmlns="http://cyclonedx.org/schema/bom/1.2" xmlns:v="urn:vulnerability">
<components><component bom-ref="a"><name>deep</name><purl>{PURL}</purl>
  <v:vulnerabilities><v:vulnerability ref="a"><v:id>CVE-2027-1</v:id>
    <v:ratings><v:rating><v:severity>High</v:severity></v:rating></v:ratings>
  </v:vulnerability></v:vulnerabilities>
</component></components></bom>""",
}
