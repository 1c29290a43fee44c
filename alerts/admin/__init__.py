from alerts.admin import cases, channels, columns, filters, notifications

__all__ = ["cases", "channels", "columns", "filters", "notifications"]
