from django.urls import re_path

from compliance_site.operations import views

urlpatterns = [re_path(r"^healthz/?$", views.healthz), re_path(r"^metrics/?$", views.metrics)]
