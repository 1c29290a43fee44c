from alerts.api import channels, notifications

__all__ = ["channels", "notifications"]
