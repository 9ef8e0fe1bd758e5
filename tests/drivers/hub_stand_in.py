"""Serves folders as data sets, by the routes of the Hugging Face hub that its client uses."""

import contextlib
import hashlib
import http.server
import json
import re
import tempfile
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in"
_ROUTE = re.compile(r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(revision|tree|resolve)/[^/]+/?(.*))?")


@contextlib.contextmanager
def hub_stand_in(repos, gated=()):
    """Yields the variables that point a subprocess at the server, with an empty cache.

    `repos` gives each data set's folder. The files of those in `gated` need HF_TOKEN=`TOKEN`.
    The client reads the variables when it is imported, so they do not work in this process.
    """
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Hub)
    server.repos, server.gated = {name: _files(Path(at)) for name, at in repos.items()}, gated
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        with tempfile.TemporaryDirectory() as home:
            yield {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": home,
                "HF_HUB_CACHE": f"{home}/hub",
                "HF_TOKEN": "",
                "HF_HUB_OFFLINE": "0",
                "HF_HUB_DISABLE_TELEMETRY": "1",
                "HF_HUB_DISABLE_XET": "1",
                "NO_PROXY": "127.0.0.1",
                "no_proxy": "127.0.0.1",
            }
    finally:
        server.shutdown()
        server.server_close()


def _files(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _hash(data):
    return hashlib.sha1(data).hexdigest()


class _Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        route = _ROUTE.fullmatch(unquote(urlsplit(self.path).path))
        if not route or route[1] not in self.server.repos:
            return self._send(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        repo, verb, path = route.groups()
        files = self.server.repos[repo]
        tree = [
            {"type": "file", "path": name, "size": len(data), "oid": _hash(data)}
            for name, data in files.items()
        ]
        commit = _hash(listing := json.dumps(tree).encode())
        if verb == "tree":
            return self._send(200, listing, {})
        if verb != "resolve":
            about = {"id": repo, "sha": commit, "siblings": [{"rfilename": n} for n in files]}
            return self._send(200, json.dumps(about).encode(), {})
        if repo in self.server.gated and self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self._send(401, b"{}", {"X-Error-Code": "GatedRepo"})
        if path not in files:
            return self._send(404, b"{}", {"X-Error-Code": "EntryNotFound"})
        data = files[path]
        return self._send(200, data, {"X-Repo-Commit": commit, "ETag": f'"{_hash(data)}"'})

    do_HEAD = do_GET

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
