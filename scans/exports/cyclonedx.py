"""A run's component list as CycloneDX 1.6."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from scans.engine.components import components_of
from scans.models.runs import Run


def cyclonedx(run: Run) -> dict[str, Any]:
    listed = sorted({(each.name, each.version, each.purl) for each in components_of(run)})
    # An empty list would read as a product that holds nothing.
    if not listed:
        raise ValidationError(_("This scan listed no components."), "empty")
    components = [
        {"type": "library", "bom-ref": f"component-{number}", "name": name}
        | ({"version": version} if version else {})
        | ({"purl": purl} if purl else {})
        for number, (name, version, purl) in enumerate(listed, 1)
    ]
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": run.uid.urn,
        "version": 1,
        "metadata": {
            "timestamp": (run.finished_at or run.created_at).isoformat(),
            "tools": {"components": [{"type": "application", "name": "Duecourse"}]},
            "component": {"type": "application", "bom-ref": "target", "name": run.target.name},
        },
        "components": components,
        "compositions": [{"aggregate": "incomplete" if run.partial else "unknown", "assemblies": ["target"]}],
    }
