from django.contrib import admin
from django.urls import include, path
from django.utils.module_loading import autodiscover_modules
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from core.projects.endpoints import router

admin.autodiscover()
autodiscover_modules("api")

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("favicon.ico", RedirectView.as_view(url="/static/core/icon.svg")),
    path("", include("compliance_site.sign_in.urls")),
    path("", include("compliance_site.operations.urls")),
    path("", include("recurrence.urls")),
    path("", include("alerts.urls")),
    path("", include("scans.urls")),
    path("admin/", include("compliance_site.sheets.pages")),
    path("admin/", admin.site.urls),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("api/v1/", include(router.urls)),
]

handler400 = "compliance_site.operations.errors.bad_request"
handler404 = "compliance_site.operations.errors.not_found"
handler500 = "compliance_site.operations.errors.server_error"
