import os
import subprocess
import sys

import pytest

from compliance_site.settings.mail import default_sender, mail_settings


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail.example", [25, "", "", False, False]),
        ("smtp+tls://ops%40example.com:p%2Fw+1@mail.example", [587, "ops@example.com", "p/w+1", True, False]),
        (
            "smtp+ssl://ops@example.com:0123@mail.example:2465/",
            [2465, "ops@example.com", "0123", False, True],
        ),
    ],
)
def test_an_smtp_url_gives_the_port_the_sign_in_and_the_encryption(url, expected):
    chosen = mail_settings(url)
    assert [
        chosen[f"EMAIL_{name}"] for name in ("PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
    ] == expected


@pytest.mark.parametrize(
    "url",
    [
        "mail.example:25",
        "smtp://",
        "smtp://mail.example:port",
        "smtp://mail.example?tls=1",
        "anymail+nobody://",
    ],
)
def test_a_wrong_url_is_refused(url):
    with pytest.raises(ValueError, match=r"smtp|port|anymail"):
        mail_settings(url)


def test_a_wrong_url_stops_a_command_with_one_line_that_hides_the_password():
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "compliance_site.settings",
        "EMAIL_URL": "smtp://user:hunter/2@mail.example",
    }
    done = subprocess.run(
        [sys.executable, "manage.py", "check"], env=environment, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "EMAIL_URL" in line, "hunter" in line) == (1, True, False)


def test_the_default_sender_is_the_signed_in_user_else_at_the_sites_host():
    assert default_sender("ops@example.com", "https://dc.example") == "Duecourse <ops@example.com>"
    assert default_sender("apikey", "https://dc.example") == "Duecourse <duecourse@dc.example>"
    assert default_sender("", "http://127.0.0.1:8000") == "Duecourse <duecourse@localhost>"
