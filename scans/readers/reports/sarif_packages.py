"""SARIF has no field for a package, so dependency scanners name it in their messages."""

import re

from msgspec.structs import replace

from scans.readers.contents import Result
from scans.readers.reports.results import package, result
from scans.readers.reports.sarif_log import MAX_MESSAGE_LENGTH, Rule
from scans.severity import from_label

LABELLED = re.compile(
    r"^(Vulnerability|Package|(?:Installed |Fix |Fixed )?Version|Severity|Type):? (.*)$", re.M
)
GRYPE_VERSION = re.compile(r"(?: at version |, version )(\S+)")
OSV_MESSAGE = re.compile(r"Package '([^']+)@([^'@]*)' is vulnerable to (.*)")


def with_package(found: Result, tool: str, message: str, rule: Rule) -> Result:
    """The result as one about a package, if this tool's text names one."""
    if "osv-scanner" in tool and (osv := OSV_MESSAGE.match(message)):
        ids = [found.ids[0], *re.findall(r"'([^']+)'", osv[3])]
        facts = {"Package": osv[1], "Version": osv[2]}
    elif "trivy" in tool or "grype" in tool:
        text = message if "trivy" in tool else (rule.help and rule.help.text) or ""
        facts = {
            label: value.strip() for label, value in reversed(LABELLED.findall(text[:MAX_MESSAGE_LENGTH]))
        }
        ids = [facts.get("Vulnerability") or found.ids[0]]
        # One of Grype's rules stands for every version of the package.
        if "grype" in tool and (version := GRYPE_VERSION.search(message)):
            facts["Version"] = version[1]
    else:
        return found
    if not (name := facts.get("Package")):
        return found
    installed = facts.get("Installed Version") or facts.get("Version", "")
    purls = rule.properties.purls if rule.properties else None
    purl = str(purls[0]) if isinstance(purls, list) and purls else None
    component = package(purl if purl and installed in purl else None, facts.get("Type"), name, installed)
    # These tools score what nobody has rated as 0.
    severity = from_label(facts.get("Severity", "")) if found.severity == "none" else found.severity
    named = result(
        ids,
        severity,
        component,
        summary=(rule.short_description and rule.short_description.text) or found.summary,
        fixed_version=facts.get("Fixed Version") or facts.get("Fix Version"),
    )
    return replace(named, file=found.file, suppressed=found.suppressed)
