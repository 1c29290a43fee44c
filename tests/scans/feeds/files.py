import io
import json
import zipfile

from scans.feeds import lookup
from scans.readers.contents import Component


def component(name="widget", version="1.0", type="pypi"):
    return Component(type, name, version, f"pkg:{type}/{name}@{version}")


def answer(*args, **kwargs):
    (found,) = lookup.match([component(*args, **kwargs)]).values()
    return found


def ids(*args, **kwargs):
    return [match.id for match in answer(*args, **kwargs)]


def zipped(*records, **raw):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for record in records:
            archive.writestr(f"{record['id']}.json", json.dumps(record))
        for name, content in raw.items():
            archive.writestr(f"{name}.json", content)
    return buffer.getvalue()


def write(folder, content, name="osv/PyPI/all.zip"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return folder
