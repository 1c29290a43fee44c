"""Every address of the site, found from the URL configuration and filled in with given rows."""

from typing import NamedTuple

from django.contrib import admin
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from core.models import Project
from scans.models.runs import Run

# These take no member's rights: they are for signing in, for monitors, or a signed link is their credential.
OUTSIDE = ("accounts/", "healthz", "metrics", "favicon.ico", "calendar/", "acknowledge/", "private-link/")
# These hold no data, or would end the visitor's session.
SKIPPED = ("admin/log", "admin/password_change", "admin/jsi18n", "admin/%(", "api/v1/schema", "api/v1/docs")
# Parameters that name a row of another model than the route's own.
PARAMETERS = {"project_uid": (Project, "uid"), "token": (Run, "uid")}


class Route(NamedTuple):
    template: str
    parameters: list[str]
    view: object

    @property
    def page(self):
        pages = {
            f"admin/{m._meta.app_label}/{m._meta.model_name}/": p for m, p in admin.site._registry.items()
        }
        return next((page for start, page in pages.items() if self.template.startswith(start)), None)

    @property
    def model(self):
        if self.page:
            return self.page.model
        return getattr(getattr(getattr(self.view, "cls", None), "queryset", None), "model", None)

    @property
    def methods(self):
        if self.template.startswith("admin/"):
            return ["get", "post"]
        offered = getattr(self.view, "actions", None) or dir(self.view.cls)
        return [method for method in ("get", "post", "put", "patch", "delete") if method in offered]

    def named_model(self, parameter):
        return PARAMETERS.get(parameter, [self.model])[0]

    def path(self, samples):
        values = {}
        for name in self.parameters:
            model, field = PARAMETERS.get(name, (self.model, "pk" if name == "object_id" else name))
            assert hasattr(samples.get(model), field), f"The walk cannot fill in {name} of {self.template}"
            values[name] = getattr(samples[model], field)
        return "/" + self.template % values


def every_route(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + entry.pattern.regex.pattern.lstrip("^")
        if isinstance(entry, URLResolver):
            yield from every_route(entry.url_patterns, pattern)
        else:
            yield Route(*normalize(pattern)[0], entry.callback)


def routes(area):
    return [
        route
        for route in every_route()
        if route.template.startswith(area)
        and not route.template.startswith(SKIPPED)
        and not route.template.endswith("%(object_id)s/")  # Django's redirect to the change page
    ]
