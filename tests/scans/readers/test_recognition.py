import contextlib
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scans.problems import Refusal
from tests.scans.readers.lock_samples import LOCKS
from tests.scans.readers.reading import document, encoded, listed, read, refusal, tarred, zipped
from tests.scans.readers.report_samples import REPORTS
from tests.scans.readers.sbom_samples import SBOMS

SAMPLES = {
    name: encoded(each) for name, each in ({n: c for n, (c, _) in LOCKS.items()} | SBOMS | REPORTS).items()
}
SAVED_AS = {
    "marked": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "utf-16-be": lambda data: data.decode().encode("utf-16-be"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "padded": lambda data: b"\n\n" + data.replace(b"\n", b" \n") + b"\n",
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_named_or_saved(name):
    clean = document(SAMPLES[name], name)
    for way, save in SAVED_AS.items():
        found = document(save(SAMPLES[name]), "package-lock.json")
        assert (found.format, found.components, found.results) == (
            clean.format,
            clean.components,
            clean.results,
        ), way


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-1", "café"), ("Big5", "韌體")])
def test_xml_is_read_in_the_encoding_that_it_declares(encoding, name):
    content = SBOMS["cyclonedx.xml"].replace("?>", f' encoding="{encoding}"?>').replace("blob", name)
    assert f"{name}?" in listed(content.encode(encoding))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bom.json", b" \n", "The file is empty."),
        ("bom.json", '{\n"bomFormat": "CycloneDX",\n,', "(line 3)"),
        ("trivy.json", b"INFO Scanning\n" + SAMPLES["cyclonedx.json"], "comes before the JSON"),
        ("bom.xml", SBOMS["cyclonedx.xml"][:-20], "not valid XML"),
        ("notes.txt", "Dear team,\nkit==1.0 is out.", "not an archive, lock file, SBOM or scanner report"),
        ("package.json", {"dependencies": {"a": "^1"}}, "Add one: package-lock.json"),
        ("vex.json", {"@context": "https://openvex.dev/ns", "statements": []}, "Import it as VEX."),
        ("source.7z", b"7z\xbc\xaf\x27\x1c", "Use zip or tar."),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, content, cause):
    message = refusal(content, name)
    assert message.startswith(f"{name}: ")
    assert cause in message


@settings(max_examples=300)
@given(st.sampled_from([*SAMPLES.values(), zipped(SAMPLES), tarred(SAMPLES)]), st.data())
def test_damage_ends_in_a_reading_or_a_refusal(sample, draws):
    start = draws.draw(st.integers(0, len(sample)))
    damaged = (
        sample[:start] + draws.draw(st.binary(max_size=4)) + sample[start + draws.draw(st.integers(0, 40)) :]
    )
    with contextlib.suppress(Refusal):
        assert read(damaged).documents
