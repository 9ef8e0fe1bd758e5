import base64
import csv
import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.report.stores import add_rewards, add_run
from tiltyard.cli.main import app
from tiltyard.report.audits import StoredAudit
from tiltyard.runs.store import WritableStore


@pytest.fixture
def cli(capfd):
    def invoke(*arguments, status=0):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        printed = "".join(capfd.readouterr()) + done.output
        assert done.exit_code == status, printed
        return printed

    return invoke


def pages_of(file):
    packed = json.loads(re.search(r'id="bundle">(.*?)</script>', file.read_text())[1])
    return {route: gzip.decompress(base64.b64decode(x)).decode() for route, x in packed.items()}


def test_a_report_has_every_page_that_it_links_to(cli, shown, tmp_path):
    out, table = tmp_path / "r.html", tmp_path / "r.csv"
    printed = cli("report", shown, "--out", out, "--csv", table, "--price", "careful=100/1000")
    assert out.as_uri() in printed and "Left out" not in printed
    pages = pages_of(out)
    for route, html in pages.items():
        assert "This cannot be shown" not in html, route
        linked = re.findall(r'(?:href="#/|data-part=")(?!compare)([^"?]+)', html)
        assert set(linked) <= pages.keys(), route
    assert "[1.2]" in pages["models"]  # six episodes of 1,000 and 100 tokens, one in error
    with table.open(newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert any(cell.startswith("'=HYPERLINK") for cell in cells)
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in cells)


def test_a_report_of_too_much_counts_all_and_says_what_it_left_out(cli, tmp_path):
    with WritableStore(tmp_path) as store:
        add_rewards(store, add_run(store, "many"), [[1] * 30])
        add_rewards(store, add_run(store, "few"), [[0]])
    left_out = "the pages of 27 of 31 episodes"
    assert left_out in cli("report", tmp_path, "--max-episodes", 4)
    assert left_out in (tmp_path / "report.html").read_text()
    pages = pages_of(tmp_path / "report.html")
    episodes = [html for route, html in pages.items() if route.startswith("episode/")]
    assert len(episodes) == 4 and any('<h1 title="few"' in html for html in episodes)
    assert "<b>30</b> of 30" in pages["models"]


def test_what_is_damaged_or_too_new_is_named_and_hides_nothing_else(cli, shown, tmp_path):
    folder = shutil.copytree(shown, tmp_path / "copy", ignore=shutil.ignore_patterns("blobs"))
    (folder / "newer.audit.json").write_text('{"format": 2}')
    (folder / "rig.json").write_text("{")
    (folder / "notes").mkdir()
    (folder / "notes/tiltyard.db").write_text("my notes" * 100)
    with WritableStore(folder / "broken") as store:
        store._db.execute("INSERT INTO runs VALUES ('a', '{')")
    printed = cli("report", folder)
    assert "not a database" in printed and f"Cannot read the store {folder}/broken" in printed
    pages = pages_of(folder / "report.html")
    assert "has format 2" in pages["audits"] and "✗ failed" in pages["audits"]
    assert "Cannot read the rig" in pages["rigs"] and "careful" in pages["models"]
    assert any("missing or damaged" in html for html in pages.values())


def test_a_wrong_call_is_explained_and_overwrites_nothing(cli, shown, tmp_path):
    before = (shown / "rig.json").read_bytes()
    for arguments, message in (
        ((tmp_path / "none",), "is not a folder"),
        ((tmp_path,), "has no store"),
        ((shown, "--out", shown / "rig.json"), "ends in .html"),
        ((shown, "--price", "careful"), "Write --price as in"),
        ((shown, "--price", "carful=1/2"), "Did you mean 'careful'?"),
    ):
        assert message in cli("report", *arguments, status=2)
    assert (shown / "rig.json").read_bytes() == before


def test_an_audit_is_kept_and_shown(cli, tmp_path):
    cli("audit", "toy24", "--seeds", "0-1", "--out", tmp_path)
    (file,) = tmp_path.iterdir()
    assert StoredAudit.read(file).report.seeds == (0, 1)
    assert "Cannot keep an audit" in cli("audit", "toy24", "--out", file, status=2)
    shutil.copy(Path(__file__).with_name("format-1.audit.json"), tmp_path)  # It must never change.
    cli("report", tmp_path)
    page = pages_of(tmp_path / "report.html")["audits"]
    assert "toy24" in page and "wordcount" in page and "✓ passed" in page
