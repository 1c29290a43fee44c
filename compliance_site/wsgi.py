import sys
from contextlib import suppress

from django.core.exceptions import ImproperlyConfigured
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection

try:
    application = get_wsgi_application()
    # An unsafe role stops the server now. A database that is only down shows in /healthz.
    with suppress(OperationalError):
        connection.ensure_connection()
    connection.close()
except ImproperlyConfigured as error:
    sys.exit(f"A setting is wrong: {error}")
