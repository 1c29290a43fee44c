from alerts.api import cases, channels, notifications

__all__ = ["cases", "channels", "notifications"]
