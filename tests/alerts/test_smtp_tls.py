import shutil
import ssl
import subprocess

import pytest
from aiosmtpd.controller import Controller

from compliance_site.settings.mail import mail_settings
from tests.alerts.ledger import deliver, owe
from tests.smtp import MailServer

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the server's certificate")
NEW_CERTIFICATE = "req -x509 -newkey ed25519 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"


@pytest.mark.parametrize(("scheme", "option"), [("smtp+tls", "tls_context"), ("smtp+ssl", "ssl_context")])
@pytest.mark.parametrize(("trusted", "result"), [(True, "sent"), (False, "pending")])
def test_mail_goes_over_tls_only_to_a_trusted_server(
    project, settings, monkeypatch, tmp_path, scheme, option, trusted, result
):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(["openssl", *NEW_CERTIFICATE.split(), "-out", certificate, "-keyout", key], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    server = MailServer()
    settings.EMAIL_URL = f"{scheme}://127.0.0.1:{server.port}"
    for name, value in mail_settings(settings.EMAIL_URL).items():
        setattr(settings, name, value)
    controller = Controller(
        server, "127.0.0.1", server.port, server_hostname="mail.example", **{option: context}
    )
    controller.start()
    try:
        deliver(row := owe(project))
    finally:
        controller.stop()
    assert (row.result, len(server.messages), "certificate" in row.error) == (
        result,
        int(trusted),
        not trusted,
    )
