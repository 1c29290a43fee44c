"""The other features, through the command line and over HTTP, at a usual size and at ten times that."""

import argparse
import json
import time
from pathlib import Path

import requests

from benchmarks.harness import (
    MANAGE,
    check,
    manage,
    measured,
    peak_mb,
    report,
    scratch_folder,
    start_site,
    stopwatch,
)
from benchmarks.server import serving

JOBS_PER_PROJECT = 50
IDLE_SECONDS = 5


def plan(key: str, jobs: int) -> Path:
    """Each job repeats and has an assignee, and every fifth scans a target. JSON is YAML too."""
    user, projects = f"{key}@example.com", []
    for first in range(0, jobs, JOBS_PER_PROJECT):
        numbers = range(first, first + JOBS_PER_PROJECT)
        monthly = {"assignees": [user], "recurrence": {"unit": "monthly", "starts_at": "2100-01-31 09:00"}}
        projects.append(
            {
                "key": f"project-{first}",
                "participants": [{"user": user, "role": "manager"}],
                "targets": [{"key": f"target-{n}", "notify": [{"participant": user}]} for n in numbers[::5]],
                "jobs": [
                    {"key": f"job-{n}", "target": None if n % 5 else f"target-{n}", **monthly}
                    for n in numbers
                ],
            }
        )
    path, users = scratch_folder() / "plan.yaml", [{"email": user, "role": "admin"}]
    path.write_text(json.dumps({"tenant": {"key": key}, "users": users, "projects": projects}))
    return path


def command(work: str, *arguments: object) -> str:
    cost = measured(*MANAGE, *arguments)
    report(work, str(cost))
    return cost.output


def commands(tenant: str, jobs: int) -> None:
    file = plan(tenant, jobs)
    made = command(f"`apply` with {jobs:,} new jobs", "apply", file)
    check(made.count("create job") == jobs, "every job is created")
    check("job" not in command("  the same file again", "apply", file), "nothing changes the second time")
    exported = command(f"`export` of {jobs:,} jobs", "export", "jobs", "--tenant", tenant)
    check(len(json.loads(exported)) == jobs, "every job is exported")


def imports(site: str, tenant: str, rows: int) -> None:
    key = {"X-Api-Key": manage("api_key", f"{tenant}@example.com", "--tenant", tenant).strip()}
    tables = {
        "jobs": [
            "project,name,unit,starts_at",
            *(f"project-0,Review {n},monthly,2100-01-31" for n in range(rows)),
        ],
        "versions": ["system,version,support_end", *(f"Hub {n % 20},1.{n},2100-01-31" for n in range(rows))],
    }
    for kind, lines in tables.items():
        before = requests.get(f"{site}/api/v1/{kind}/", headers=key).json()["count"]
        with stopwatch() as watch:
            file = {"file": ("table.csv", "\n".join(lines))}
            reply = requests.post(f"{site}/api/v1/imports/{kind}/", files=file, headers=key)
        added = requests.get(f"{site}/api/v1/{kind}/", headers=key).json()["count"] - before
        check(added == rows, f"every row is imported: {reply.text[:300]}")
        report(f"Importing {rows:,} {kind} over HTTP", f"{watch.seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    start_site(postgres=options.postgres)
    command("`tick` with nothing to do, start-up included", "tick")
    command("A full feed load", "sync_feeds", "--from", options.feeds)
    command("  the same folder again", "sync_feeds", "--from", options.feeds)
    (lock := scratch_folder() / "requirements.txt").write_text("jinja2==2.10\n")
    check(
        json.loads(command("`scan` of one requirement", "scan", lock, "--json"))["findings"], "it is matched"
    )
    sizes = {"usual": 200, "tenfold": 2000}
    for tenant, size in sizes.items():
        commands(tenant, size)
    command("`backup` of all that", "backup", scratch_folder())
    with serving() as (site, pid):
        time.sleep(IDLE_SECONDS)
        report("An idle `serve`", f"{peak_mb(pid)} MB")
        for tenant, size in sizes.items():
            imports(site, tenant, size)


if __name__ == "__main__":
    main()
