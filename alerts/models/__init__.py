from alerts.models.alerts import Acknowledgement, Alert
from alerts.models.channels import Channel
from alerts.models.ledger import Attempt, Kind, Notification

__all__ = ["Acknowledgement", "Alert", "Attempt", "Channel", "Kind", "Notification"]
