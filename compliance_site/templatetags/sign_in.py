from typing import Any

from django import template
from unfold.settings import get_config

from core.projects.dialogs import styled

register = template.Library()
register.filter(styled)


@register.simple_tag
def palette() -> dict[str, Any]:
    """The back office's colours, for pages outside it."""
    colours: dict[str, Any] = get_config()["COLORS"]
    return colours
