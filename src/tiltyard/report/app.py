"""The viewer's server. It only reads, and answers only requests for loopback."""

import sqlite3
import threading

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from tiltyard.core.errors import TiltyardError
from tiltyard.report.pages import Pages
from tiltyard.report.rendering import document, policy, render
from tiltyard.report.spreadsheet import as_csv
from tiltyard.server.gate import Gate
from tiltyard.server.settings import ServerSettings


def create_app(pages: Pages) -> ASGIApp:
    folder, turn = pages.folder, threading.Lock()  # A store has one connection.
    # The first page's figures and templates are ready before anyone waits for them.
    pages.refresh()
    pages.page("models")
    document("")
    headers = {
        "Content-Security-Policy": f"{policy(live=True)}; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    }

    def home(_: Request) -> Response:
        return Response(document(folder.name_of(folder.path)), 200, headers, "text/html")

    def version(_: Request) -> Response:
        with turn:
            return Response(folder.look(), 200, headers, "text/plain")

    def page(request: Request) -> Response:
        route = request.query_params.get("route", "")
        with turn:
            try:
                if not route.startswith("steps/"):  # Scrolling does not wait for the figures.
                    pages.refresh()
                html = pages.page(route)
            except (TiltyardError, sqlite3.Error, ValueError) as error:
                html = render("fault", message=str(error))
        return Response(html, 200, headers, "text/plain")

    def table(_: Request) -> Response:
        with turn:
            return Response("".join(as_csv(folder)), 200, headers, "text/csv")

    paths = {"/": home, "/version": version, "/page": page, "/episodes.csv": table}
    app = Starlette(routes=[Route(path, answer) for path, answer in paths.items()])
    return Gate(app, ServerSettings())
