"""An import's result as JSON, for the command and the API."""

from typing import Any

from scans.readers.contents import Statement
from scans.triage.importing import Effect, Outcome


def describe(statement: Statement) -> dict[str, Any]:
    return {"id": statement.id, "product": statement.product, "status": statement.status}


def summarise(outcomes: list[Outcome]) -> dict[str, Any]:
    rows = [
        describe(outcome.statement)
        | {"matched": outcome.matched, "effect": outcome.effect.value, "detail": str(outcome.effect.label)}
        for outcome in outcomes
    ]
    return {
        "statements": rows,
        "applied": sum(outcome.effect == Effect.APPLIED for outcome in outcomes),
        "unmatched": [row for row in rows if not row["matched"]],
    }
