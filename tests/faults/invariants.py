"""The promises, judged once all work has ended."""

from collections import Counter, defaultdict

from django.db.models import Count, Q

from alerts.models.ledger import Attempt, Notification
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from scans.batches import add_up
from scans.models.findings import Finding
from scans.models.runs import Run
from tests.faults import mail


def check(site):
    check_faults(site.report, site.mail)
    check_jobs(site.report, site.work)
    check_scans(site.report, site.work)
    check_batches(site.report, site.work)
    check_mail(site.report, site.work.owed, site.mail.received)


def check_faults(report, server):
    faults = dict(report.faults) | {f"mail server: {fault}": server.faults[fault] for fault in mail.FAULTS}
    for fault, times in sorted(faults.items()):
        report.count(fault, times)
    report.check("every kind of fault struck", [fault for fault, times in faults.items() if not times])


def check_jobs(report, work):
    report.count("due jobs", len(work.next_due))
    jobs = {pk: state for pk, *state in Job.objects.values_list("pk", "run_count", "next_due_at", "error")}
    rounds = defaultdict(list)
    for job, number in Round.objects.order_by("number").values_list("job", "number"):
        rounds[job].append(number)
    report.check(
        "every due job advanced exactly once",
        [
            (pk, jobs[pk], rounds[pk])
            for pk, next_due_at in work.next_due.items()
            if jobs[pk] != [1, next_due_at, ""] or rounds[pk] != [1, 2]
        ],
    )


def check_scans(report, work):
    report.count("uploads", len(work.targets))
    report.count("scans", Run.objects.count())
    report.count("scans that were claimed more than once", Run.objects.filter(tries__gt=1).count())
    unfinished = Run.objects.exclude(status="done", finished_at__isnull=False)
    report.check("every scan ended, and none failed", unfinished.values_list("pk", "status", "failure"))
    uploads = Counter(Run.objects.filter(trigger="upload").values_list("target", flat=True))
    findings = Counter(Finding.objects.filter(state="open").values_list("target", flat=True))
    report.check(
        "every upload was scanned once, with the right findings",
        [
            (target.name, uploads[target.pk], findings[target.pk])
            for target, vulnerable in work.targets.items()
            if (uploads[target.pk], findings[target.pk]) != (1, int(vulnerable))
        ],
    )
    rounds = Round.objects.filter(job__auto_execute=True, number=2)
    report.check("every scan job started its scan", rounds.filter(run_links=None).values_list("job__key"))


def check_batches(report, work):
    def outcome(schedule):
        totals = add_up([firing.batch for firing in schedule.firings.all()]).values()
        return [(each.status, each.completed_count) for each in totals]

    report.check(
        "every schedule fired once, and its batch completed",
        [
            (schedule.key, outcome(schedule))
            for schedule, targets in work.schedules.items()
            if outcome(schedule) != [("completed", len(targets))]
        ],
    )


def check_mail(report, owed, received):
    unknown = Count("attempts", filter=Q(attempts__outcome=Attempt.Outcome.UNKNOWN))
    ledger = Notification.objects.annotate(unknown=unknown)
    rows = list(ledger.values_list("message_id", "recipient_email", "result", "error", "unknown", named=True))
    unknowns = {row.message_id: row.unknown for row in rows}
    copies = Counter(received)
    arrived = Counter((each.recipient, each.about) for each in copies)
    refused = {debt for debt in owed if debt[0].endswith(mail.NO_SUCH_DOMAIN)}
    sent = {(row.message_id, row.recipient_email) for row in rows if row.result == "sent"}
    taken = {(each.message_id, each.recipient) for each in copies}

    report.count("messages owed", len(owed))
    report.count("of them to an address that the server refuses", len(refused))
    report.count("messages received, each counted once", len(copies))
    report.count("duplicates", len(received) - len(copies))
    report.count("attempts marked unknown", sum(unknowns.values()))
    report.check("no owed mail is missing", owed - refused - arrived.keys())
    report.check("no mail arrived that was not owed", arrived.keys() - owed)
    report.check("no mail arrived under two Message-IDs", [debt for debt, ids in arrived.items() if ids > 1])
    report.check("no mail is recorded as sent that was not received", sent - taken)
    report.check("all mail that was received is recorded as sent", taken - sent)
    report.check(
        "every duplicate has an attempt marked unknown",
        [(each, times) for each, times in copies.items() if times - 1 > unknowns.get(each.message_id, 0)],
    )
    unsent = Counter((row.recipient_email, row.result, row.error) for row in rows if row.result != "sent")
    expected = Counter((address, "failed", "550 No such user") for address, _ in refused)
    report.check("only refused mail failed, with the reply", unsent.items() ^ expected.items())
