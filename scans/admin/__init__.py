from scans.admin import feeds, filters, findings, forms, responses, runs, targets

__all__ = ["feeds", "filters", "findings", "forms", "responses", "runs", "targets"]
