from alerts.models.ledger import Attempt, Kind, Notification

__all__ = ["Attempt", "Kind", "Notification"]
