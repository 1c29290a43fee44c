from django.urls import path

from alerts import views

urlpatterns = [
    path("acknowledge/<token>/", views.acknowledgement),
    path("private-link/<uid>/", views.private_link),
]
