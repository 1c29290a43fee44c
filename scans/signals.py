from django.dispatch import Signal

# Sent with `run`, done or failed, inside its tenant and the transaction that stores its result.
scan_completed = Signal()
