from alerts.admin import channels, filters, notifications

__all__ = ["channels", "filters", "notifications"]
