import pytest

from tests.processes import serving

PROJECT = '''
"""A project to serve."""
import envoi

basics = envoi.suite("basics", weight=3)

@envoi.setup
async def build(submission: envoi.Documents, word: str = "hello"):
    built = await envoi.run(f"sh build.sh {word} > built")
    if built.exit_code:
        raise RuntimeError(f"Build failed: {built.stderr}")

@basics.test
async def greets():
    """Says hello."""
    return {"passed": (await envoi.run("cat built")).stdout == "hello", "error": None}

@basics.test
async def counts(n: int = 1):
    return {"passed": True, "n": n, "diff": "-é\\n+e", "nested": [{"error": None}, 1.5]}

@envoi.test("shell")
async def shell(command: str = "false"):
    result = await envoi.run(command)
    return {"passed": result.exit_code == 0, "stdout": result.stdout}

@envoi.test("outage_{n}")
async def outage(n: int):
    raise envoi.InfrastructureError("the data set is gone")
'''


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    file = tmp_path_factory.mktemp("served") / "greeter.py"
    file.write_text(PROJECT)
    return file


@pytest.fixture(scope="package")
def server(project):
    with serving(project, "--max-upload-mb", 1) as address:
        yield address
