"""Faults of the servers that the product stands on."""

import signal
import statistics
import time
from functools import partial

from django.db import connection

from alerts.models.ledger import Attempt
from core.work.queues import PAUSE_SECONDS
from tests.faults.processes import frozen, wait_until

PROMPT_SECONDS = 1.5  # less than one time-out of the broker's socket


def flush_redis(site):
    """The workers are held back, so that there are messages to lose."""
    with frozen(site.supervisor["scans"], site.supervisor["celery-worker"]):
        site.work.upload(3)
        wait_until("a wake-up is waiting", lambda: site.redis.client.llen("scans"))
        return site.redis.client.flushall()


def stop_redis(site):
    site.redis.process.stop()
    site.redis.process.wait()
    use_the_web(site, "stopped")
    site.redis.start()
    return True


def freeze_redis(site):
    with frozen(site.redis.process):
        use_the_web(site, "frozen")
    return True


def use_the_web(site, state):
    # After the last outage the web leaves Redis alone for a while, and would not notice this one.
    time.sleep(max(site.redis.last_outage + PAUSE_SECONDS - time.monotonic(), 0))
    seconds = site.work.upload(7)
    site.redis.last_outage = time.monotonic()
    median = statistics.median(seconds)
    seen = f"median {median:.2f} s, slowest {max(seconds):.2f} s"
    holds = site.health().ok and median < PROMPT_SECONDS
    site.report.expect(f"the web accepts uploads promptly while Redis is {state}", holds, seen)


def crash_postgres(site):
    """Just after the mail server took a message, whose answer then cannot be stored."""
    server = site.postgres.process
    site.work.upload(3)
    site.mail.trap("DATA", lambda sender: server.stop(signal.SIGQUIT), partial(site.work.add_jobs, 5))
    server.wait()
    down = site.health().status_code == 503
    connection.close()
    site.postgres.start()
    return down


def stop_the_mail_server(site):
    refused = Attempt.objects.filter(reply__endswith="Connection refused")
    before = refused.count()
    site.mail.stop()
    site.work.add_jobs(5)
    wait_until("a sender finds no server", lambda: refused.count() > before, every=0.2)
    site.mail.start()
    return True


ALL = [flush_redis, stop_redis, freeze_redis, crash_postgres, stop_the_mail_server]
