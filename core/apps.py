from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("People and projects")

    def ready(self) -> None:
        from core.tenancy import row_security

        connection_created.connect(row_security.carry_identity)
        post_migrate.connect(row_security.protect_tables, sender=self)
