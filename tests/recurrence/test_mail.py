from alerts.delivery import deliver_next
from recurrence.jobs import delete_job, save_job
from recurrence.rounds import complete
from tests.recurrence.builders import make_job, tick
from tests.smtp import text_of


def deliver():
    while deliver_next():
        pass


def test_a_reminder_names_the_round_and_its_times_and_links_to_the_job(job, clock, smtp):
    job.name, job.hours_allowed = "100% of <keys>", 24
    save_job(job, by=None)
    complete(job, by=None)
    clock("2027-01-31 09:00")
    tick()
    deliver()
    (mail,) = smtp.to("engineer@example.com")
    assert "Round 2 is due: 100% of <keys>" in mail["Subject"]
    assert "Complete it by 2027-02-01 09:00 (Asia/Taipei)." in text_of(mail)
    assert f"http://testserver{job.admin_url}" in text_of(mail)


def test_a_reminder_is_in_its_recipients_language_and_zone(job, clock, engineer, smtp):
    engineer.user.language, engineer.user.time_zone = "zh-hant", "Europe/Berlin"
    engineer.user.save()
    clock("2027-01-31 09:00")
    tick()
    deliver()
    assert "第 2 輪" in smtp.messages[0]["Subject"]
    assert "2027-01-31 02:00 (Europe/Berlin)" in text_of(smtp.messages[0])


def test_a_reminder_outlives_its_job(job, project, engineer, smtp):
    waiting = make_job(project, engineer, upstream=job, name="Sign off")
    complete(job, by=None)
    delete_job(waiting)
    deliver()
    assert "Ready to start: Sign off" in smtp.messages[0]["Subject"]
