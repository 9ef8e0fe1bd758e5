import pytest

from tests.processes import ROOT
from tests.shared_data import shared_data


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path_factory.getbasetemp() / "officeqa-cache"))
    monkeypatch.delenv("TILTYARD_OFFICEQA_CORPUS", raising=False)
    monkeypatch.delenv("TILTYARD_OFFICEQA_TOLERANCE", raising=False)


@pytest.fixture
def examples(monkeypatch):
    """Our own questions, on the two real bulletins."""
    monkeypatch.setenv("TILTYARD_OFFICEQA_CORPUS", str(shared_data("officeqa")))
    return ROOT / "examples/officeqa"


@pytest.fixture
def upstream(write):
    """A small data set in upstream's layout."""
    header = "uid,question,answer,source_docs,source_files,difficulty\n"
    hard = (
        'U2,Sum?,"1,200",,"treasury_bulletin_1950_01.txt\r\ntreasury_bulletin_1951_02.txt",hard\n'
    )
    folder = "treasury_bulletins_parsed/transformed"
    files = {
        "officeqa_full.csv": f"{header}U1,Tin?,5,,treasury_bulletin_1950_01.txt,easy\n{hard}",
        "officeqa_pro.csv": header + hard,
        f"{folder}/treasury_bulletin_1950_01.txt": "Metals\n\n| Year | Tin |\n| 1950 | 5 |\n",
        f"{folder}/treasury_bulletin_1951_02.txt": "Zinc rose to 1,195.\n",
    }
    return write("officeqa", files)
