from typing import Any

from rest_framework.response import Response
from rest_framework.serializers import Serializer


def paged(view: Any, rows: Any, serializer: type[Serializer[Any]]) -> Response:
    """A page of rows that belong to the view's object, and are of another model."""
    page = view.paginate_queryset(rows)
    response: Response = view.get_paginated_response(serializer(page, many=True).data)
    return response
