from django.db import models


class Pulse(models.Model):
    """How the last tick or sweep went, for the health check."""

    name = models.CharField(max_length=10, primary_key=True)
    finished_at = models.DateTimeField()
    seconds = models.FloatField()
    broken_steps = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name
