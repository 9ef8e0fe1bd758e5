"""Word and Excel files are zip archives, whose entries carry the time of writing."""

import datetime
import io
import zipfile

WRITTEN = datetime.datetime(2000, 1, 1)


def without_times(data: bytes) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED, 1)
    return out.getvalue()
