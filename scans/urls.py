from django.urls import path

from scans.api.bom import BomView, LookupView, TokenView
from scans.api.search import SearchView

urlpatterns = [
    path("api/v1/search/", SearchView.as_view()),
    # Dependency-Track's paths, which have no closing slash.
    path("api/v1/bom", BomView.as_view()),
    path("api/v1/bom/token/<uuid:token>", TokenView.as_view()),
    path("api/v1/event/token/<uuid:token>", TokenView.as_view()),
    path("api/v1/project/lookup", LookupView.as_view()),
]
