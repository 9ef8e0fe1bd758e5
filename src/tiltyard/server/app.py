"""The HTTP application for one environment."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.errors import TiltyardError, UsageError
from tiltyard.core.value import as_text
from tiltyard.layers.environment import LayeredEnvironment
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.server.admission import Admission
from tiltyard.server.episode_routes import episode_routes
from tiltyard.server.gate import Gate
from tiltyard.server.leases import Leases
from tiltyard.server.session_routes import session_routes
from tiltyard.server.settings import ServerSettings
from tiltyard.server.wire import STATUSES, TOKEN_VARIABLE, Problem

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "A wrong call; or, as 422, a failed setup."},
    "503": {"model": Problem, "description": "The server's own failure. There is no reward."},
}


def create_app(make: EnvironmentFactory, settings: ServerSettings) -> FastAPI:
    environment = make()
    leases = Leases(settings.max_open)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await leases.close()

    app = FastAPI(
        title=f"Tiltyard: {environment.spec.name}",
        version=environment.spec.version,
        description=f"{environment.spec.description}\n\n"
        f"A request may be up to {settings.max_upload_mb} MB.",
        lifespan=lifespan,
        redoc_url=None,
        responses=_PROBLEMS,
        # The gate checks the token. This only gives the docs a place to enter it.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if settings.token else [],
    )
    app.include_router(episode_routes(make, leases, settings))
    if isinstance(environment, LayeredEnvironment):
        environment = environment.frozen
    if isinstance(environment, ProjectEnvironment):
        if environment.project.has_network and not settings.token:
            raise UsageError(
                f"{environment.spec.name}'s sandboxes have a network, so an agent could ask this "
                f"server for held-out results. Set a token with {TOKEN_VARIABLE} or --token."
            )
        app.include_router(session_routes(environment.project, leases, settings))
    app.add_middleware(Admission, leases=leases)
    app.add_middleware(Gate, settings=settings)
    for kind in (TiltyardError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _as_problem)
    return app


async def _as_problem(_: Request, error: Exception) -> JSONResponse:
    headers = None
    if isinstance(error, HTTPException) and isinstance(cause := error.__cause__, OSError):
        # FastAPI blames the client for whatever goes wrong as it reads a body.
        status, message = 503, f"The server cannot keep the upload: {cause}."
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in error.errors())
        status, message = 400, "; ".join(faults)
    else:
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 500)
        message = str(error) if status != 500 else f"{type(error).__name__}: {error}"
    return JSONResponse({"error": as_text(message)}, status, headers)
