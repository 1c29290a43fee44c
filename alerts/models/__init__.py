from alerts.models.alerts import Acknowledgement, Alert
from alerts.models.cases import Case, CaseEvent
from alerts.models.channels import Channel
from alerts.models.ledger import Attempt, Kind, Notification

__all__ = ["Acknowledgement", "Alert", "Attempt", "Case", "CaseEvent", "Channel", "Kind", "Notification"]
