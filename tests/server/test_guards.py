import io
import socket
import tarfile

import httpx
import pytest

import tiltyard
from tests.processes import serving, tiltyard_cli


def entry(name, kind=tarfile.REGTYPE, target="", size=0):
    member = tarfile.TarInfo(name)
    member.type, member.linkname, member.size = kind, target, size
    return member


def archive(*members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for member in members:
            tar.addfile(member, io.BytesIO(bytes(member.size)))
    return buffer.getvalue()


def upload(url, data):
    return httpx.post(f"{url}/session", files={"file": ("submission.tar.gz", data)}, timeout=60)


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (archive(entry("../up")), 400, "'../up' leads out"),
        (archive(entry("a/../../up")), 400, "leads out"),
        (archive(entry("/tmp/absolute")), 400, "leads out"),
        (archive(entry("l", tarfile.SYMTYPE, "/etc/passwd")), 400, "'l' leads out"),
        (archive(entry("a/l", tarfile.SYMTYPE, "../..")), 400, "leads out"),
        (archive(entry("l", tarfile.LNKTYPE, "../x")), 400, "leads out"),
        (archive(entry("l", tarfile.SYMTYPE, "."), entry("l/x")), 400, "not in a folder"),
        (archive(entry("pipe", tarfile.FIFOTYPE)), 400, "not a file"),
        (archive(entry("bomb", size=5_000_000)), 413, "unpacks to more"),
        (archive(entry("n" * 20_000_000)), 413, "unpacks to more"),
        (archive(entry("cut", size=900_000))[:300], 400, "not a whole tar.gz"),
        (b"plain text", 400, "not a whole tar.gz"),
        (bytes(1_100_000), 413, "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_gets_a_clear_refusal(server, data, status, cause):
    response = upload(server, data)
    assert response.status_code == status and cause in response.json()["error"]


def test_an_archive_as_tar_makes_it_is_accepted(server):
    members = (
        entry(".", tarfile.DIRTYPE),
        entry("./a/b.sh"),
        entry("./build.sh", tarfile.SYMTYPE, "a/b.sh"),
    )
    assert upload(server, archive(*members)).status_code == 200


def test_a_huge_upload_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", httpx.URL(server).port), timeout=30) as connection:
        connection.sendall(
            b"POST /session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_upload_of_unstated_length_is_cut_off(server):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n'
    response = httpx.post(
        f"{server}/session",
        content=iter([head, *[bytes(100_000)] * 20]),
        headers={"Content-Type": "multipart/form-data; boundary=x"},
    )
    assert response.status_code == 413


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("/session", {"data": {"params": "{"}}, "not JSON"),
        ("/session", {"data": {"params": "[]"}}, "JSON object"),
        ("/session", {"data": {"timeout": "abc"}}, "timeout"),
        ("/session", {"data": {"params": '{"wrod": 1}'}}, "Did you mean 'word'"),
        ("/episodes", {"json": {"tsak": 1}}, "Did you mean 'task'"),
    ],
)
def test_a_bad_request_names_its_fault(server, path, content, cause):
    response = httpx.post(server + path, **content)
    assert response.status_code == 400 and cause in response.json()["error"]


@pytest.mark.parametrize("headers", [{"Host": "site.example"}, {"Origin": "https://site.example"}])
def test_a_web_page_cannot_use_a_server_on_loopback(server, headers):
    assert httpx.post(f"{server}/episodes", headers=headers).status_code == 403


def test_loopback_is_the_default_and_any_other_address_needs_a_token(project, server):
    assert server.startswith("http://127.0.0.1:")
    assert "token" in tiltyard_cli("serve", project, "--host", "0.0.0.0", status=2).stderr


async def test_a_token_is_needed_on_every_route(project, monkeypatch):
    with serving(project, "--token", "sesame") as url:
        for path, methods in httpx.get(f"{url}/openapi.json").json()["paths"].items():
            assert httpx.request(next(iter(methods)), url + path).status_code == 401
        with pytest.raises(tiltyard.UsageError, match="needs its token"):
            await tiltyard.connect(url, token="wrong")
        await (await tiltyard.connect(url, token="sesame")).close()
        monkeypatch.setenv("TILTYARD_TOKEN", "sesame")
        assert tiltyard.make(url).spec.name == "greeter"


def test_the_api_is_documented(server):
    assert httpx.get(f"{server}/docs").status_code == 200
    paths = httpx.get(f"{server}/openapi.json").json()["paths"]
    assert {"/schema", "/session", "/session/{id}/test/{path}", "/episodes/{id}/step"} < set(paths)


def test_a_port_in_use_is_named(project, server):
    port = httpx.URL(server).port
    assert f"port {port}" in tiltyard_cli("serve", project, "--port", port, status=2).stderr


def test_a_project_with_a_network_needs_a_token_even_on_loopback(project_at):
    folder = project_at(
        "envoi.project(sandbox={'network': True})\n@envoi.test\nasync def a(): pass"
    )
    assert "held-out results" in tiltyard_cli("serve", folder, "--port", 0, status=2).stderr
