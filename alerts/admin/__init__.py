from alerts.admin import cases, channels, filters, notifications

__all__ = ["cases", "channels", "filters", "notifications"]
