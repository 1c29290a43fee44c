from core.outbound import api

__all__ = ["api"]
