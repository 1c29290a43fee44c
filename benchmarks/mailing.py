"""Mail to a server that takes 20 ms a reply, beside django-post-office."""

import argparse
import asyncio
import multiprocessing
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.harness import (
    check,
    measured,
    peak_mb,
    report,
    scratch_database,
    scratch_folder,
    start_site,
    stopwatch,
)

REPLY_SECONDS = 0.02


def serve(listener: socket.socket, received: Any) -> None:
    """Just enough SMTP to cost the machine next to nothing."""

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def say(reply: bytes) -> None:
            await asyncio.sleep(REPLY_SECONDS)
            writer.write(reply + b"\r\n")

        await say(b"220 mail.example")
        while command := (await reader.readline())[:4].upper():
            if command == b"DATA":
                await say(b"354 go on")
                await reader.readuntil(b"\r\n.\r\n")
                received.value += 1
            await say(b"221 bye" if command == b"QUIT" else b"250 ok")
        writer.close()

    async def listen() -> None:
        await (await asyncio.start_server(talk, sock=listener)).serve_forever()

    asyncio.run(listen())


def ours(count: int, connections: int) -> float:
    from django.db import connection

    from alerts.addresses import Address
    from alerts.delivery import deliver_next
    from alerts.ledger import record
    from alerts.models.ledger import Attempt, Kind
    from core.models import Tenant
    from core.tenancy.identity import in_tenant

    def work(_: int) -> None:
        while deliver_next():
            pass
        connection.close()

    tenant = Tenant.objects.create(key="bench", name="Benchmark")
    with in_tenant(tenant.pk):
        to = [Address(f"user{number}@example.com", "Engineer") for number in range(count)]
        record(
            Kind.TEST,
            tenant=tenant,
            project=None,
            occurrence="run",
            stage="once",
            to=to,
            facts={"by": "Admin"},
        )
        with stopwatch() as watch, ThreadPoolExecutor(connections) as pool:
            list(pool.map(work, range(connections)))
        accepted = Attempt.objects.filter(outcome="accepted", notification__result="sent")
        check(accepted.count() == count, "not every mail is recorded as sent")
    return watch.seconds


def theirs(options: argparse.Namespace, port: int, threads: object) -> tuple[float, int]:
    database = scratch_database() if options.postgres else f"sqlite:///{scratch_folder()}/peer.sqlite3"
    cost = measured(
        sys.executable, "-m", "benchmarks.post_office_peer", database, port, options.mails, threads
    )
    return float(cost.output), cost.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--mails", type=int, default=2000)
    options = parser.parse_args()

    listener, received = socket.create_server(("127.0.0.1", 0)), multiprocessing.Value("i", 0)
    port = listener.getsockname()[1]
    multiprocessing.Process(target=serve, args=(listener, received), daemon=True).start()
    start_site(postgres=options.postgres, EMAIL_URL=f"smtp://127.0.0.1:{port}")

    def rate(who: str, seconds: float, megabytes: int) -> float:
        check(received.value == options.mails, f"the server got {received.value} mails from {who}")
        received.value = 0
        report(f"{options.mails:,} mails, {who}", f"{options.mails / seconds:.1f} a second, {megabytes} MB")
        return float(options.mails / seconds)

    from compliance_site.background.steps import WORKERS

    count = WORKERS["mail"].threads
    ourselves = rate(f"Duecourse on its {count} connections", ours(options.mails, count), peak_mb())
    level = rate(f"django-post-office on {count} connections", *theirs(options, port, count))
    defaults = rate("django-post-office with its defaults", *theirs(options, port, "default"))
    report("Duecourse against those two", f"{ourselves / level:.2f} and {ourselves / defaults:.2f} times")


if __name__ == "__main__":
    main()
