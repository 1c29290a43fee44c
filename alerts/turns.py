"""Which message leaves next: the most urgent kind, with tenants taking turns at it."""

from django.utils import timezone

from alerts.models.ledger import Notification
from core.tenancy.identity import system
from core.work.leases import claim

# Per priority, the tenant that this process served last.
served: dict[int, int] = {}


def claim_next() -> Notification | None:
    queue = Notification.objects.order_by("priority", "tenant_id", "available_at")
    with system("claim"):
        due = queue.filter(available_at__lte=timezone.now()).values_list("priority", "tenant_id")
        if not (first := due.first()):
            return None
        priority = first[0]
        priority, tenant = (
            due.filter(priority=priority, tenant_id__gt=served.get(priority, 0)).first() or first
        )
    served[priority] = tenant
    # Other workers may just have taken all of that tenant's.
    return next(iter(claim(queue.filter(priority=priority, tenant_id=tenant)) or claim(queue)), None)
