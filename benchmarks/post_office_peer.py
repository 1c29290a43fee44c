"""django-post-office's side of `benchmarks.mailing`, in a process of its own. Prints the seconds it took."""

import logging
import sys

import django
import environ
from django.conf import settings
from django.core.management import call_command

from benchmarks.harness import check, scratch_folder, stopwatch


def main(database: str, port: str, count: str, threads: str) -> None:
    settings.configure(
        INSTALLED_APPS=["post_office"],
        DATABASES={"default": environ.Env.db_url_config(database)},
        EMAIL_HOST="127.0.0.1",
        EMAIL_PORT=int(port),
        POST_OFFICE={} if threads == "default" else {"THREADS_PER_PROCESS": int(threads)},
    )
    django.setup()
    logging.disable(logging.INFO)
    call_command("migrate", verbosity=0)
    from post_office import mail
    from post_office.models import STATUS, Email

    text = "Admin asked for this test. Messages from Duecourse reach you."
    words = {
        "sender": "duecourse@example.com",
        "subject": "Test",
        "message": text,
        "html_message": f"<p>{text}</p>",
    }
    mail.send_many([{"recipients": [f"user{number}@example.com"], **words} for number in range(int(count))])
    with stopwatch() as watch:
        mail.send_queued_mail_until_done(str(scratch_folder() / "lock"))
    check(Email.objects.filter(status=STATUS.sent).count() == int(count), "the peer left mail unsent")
    print(watch.seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
