import os
import subprocess
import sys

WRITE_EVERYTHING = """
import datetime, hashlib, random, sys, time

time.time = lambda: float(sys.argv[1])
from tiltyard.jobs import office

assert not {"reportlab", "PIL", "openpyxl", "docx"} & set(sys.modules), "imports are lazy"
if len(sys.argv) > 2:
    office.pdf("Şişli ≤ 2"), office.docx("An earlier file")
rng = random.Random(1)
images = {"a": office.photo(["DN 65"], rng), "b": office.scan("Seen", rng, "png")}
text = "# Łukasz\\n![a]\\n![b]"
files = [
    *images.values(),
    office.pdf(text, images),
    office.docx(text, images, footer="Firm"),
    office.scan(text, rng, images=images, stamp="PAID"),
    office.xlsx({"S": [[office.Cell(1, "note")]]}),
    office.email("a@a.example", "b@a.example", datetime.date(2025, 1, 2), "Hi", "Hello", images),
    *office.clutter(rng, 20).values(),
]
for data in files:
    print(hashlib.sha256(data).hexdigest())
"""


def test_the_bytes_depend_on_neither_time_nor_process_nor_earlier_files():
    def digests(*arguments, **variables):
        command = [sys.executable, "-c", WRITE_EVERYTHING, *arguments]
        return subprocess.check_output(command, env={**os.environ, **variables}).split()

    first = digests("1.7e9", PYTHONHASHSEED="1", TZ="UTC")
    elsewhere = {"PYTHONHASHSEED": "2", "TZ": "JST-9", "SOURCE_DATE_EPOCH": "1800000000"}
    assert len(first) == 27
    assert digests("1.9e9", "after others", **elsewhere) == first
