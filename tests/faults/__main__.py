"""Runs real servers and workers through faults, then compares the database with the mail that arrived."""

import os
import random
import signal
import sys
import tempfile
import time
import traceback
from argparse import ArgumentParser
from contextlib import ExitStack, chdir
from pathlib import Path

import django

from tests.faults.mail import UnreliableMail
from tests.faults.processes import Supervisor, free_port
from tests.faults.report import Report
from tests.faults.servers import Postgres, Redis
from tests.faults.site import LEASE_SECONDS, ROOT, Site, manage


def configure(site, folder):
    """Nothing of the caller's settings is kept, so that the suite cannot reach a real installation."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    os.environ.clear()
    os.environ.update(
        kept,
        HOME=str(folder),
        PYTHONPATH=str(ROOT),
        PYTHONUNBUFFERED="1",
        DJANGO_SETTINGS_MODULE="compliance_site.settings",
        DATA_DIR=str(folder / "data"),
        DATABASE_URL=site.postgres.url if site.postgres else "",
        BROKER_URL=site.redis.url if site.redis else "",
        EMAIL_URL=f"smtp://127.0.0.1:{site.mail.port}",
        SITE_URL=site.url,
        FEED_SYNC="off",
        LEASE_SECONDS=str(LEASE_SECONDS),
        TICK_SECONDS="1",
        SWEEP_SECONDS="1",
        EMAIL_RETRY_SECONDS="0.05",
        EMAIL_TIMEOUT="3",
    )


def run(options, report, stack):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="duecourse-faults-")))
    folder.chmod(0o711)  # PostgreSQL may run as another user
    stack.enter_context(chdir(folder))
    supervisor = stack.enter_context(Supervisor(folder))
    mail = stack.enter_context(UnreliableMail(random.Random(options.seed)))
    site = Site(supervisor, mail, free_port(), random.Random(options.seed), report)
    if not options.embedded:
        site.postgres, site.redis = Postgres(supervisor), Redis(supervisor)
    configure(site, folder)
    supervisor.run("migrate", manage("migrate"))
    django.setup()

    from core.tenancy.identity import system
    from tests.faults import embedded, invariants, production
    from tests.faults.workload import Workload

    with system("command"):
        site.work = Workload(site)
        (embedded if options.embedded else production).run(site, short=options.short)
        invariants.check(site)


def main():
    parser = ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--short", action="store_true", help="each fault once, on little work")
    parser.add_argument("--embedded", action="store_true", help="`serve` on SQLite")
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults' order and moments")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report, started = Report(), time.monotonic()
    try:
        with ExitStack() as stack:
            run(options, report, stack)
    except (Exception, KeyboardInterrupt) as error:
        traceback.print_exc()
        report.check("the suite ran to its end", [repr(error)])
    print(f"Seed {options.seed}, {time.monotonic() - started:.0f} s")
    print(f"faults: {report.passed} passed, {report.failed} failed")
    sys.exit(1 if report.failed else 0)


if __name__ == "__main__":
    main()
