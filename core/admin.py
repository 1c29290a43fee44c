from core.outbound import admin

__all__ = ["admin"]
