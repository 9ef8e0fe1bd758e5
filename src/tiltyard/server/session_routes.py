"""A project's sessions and tests, on the routes that Envoi's client uses."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Query, Response, UploadFile
from fastapi.responses import JSONResponse

from tiltyard.core import snapshot
from tiltyard.projects.archive import unpack
from tiltyard.projects.handler import parse_params
from tiltyard.projects.project import Project
from tiltyard.projects.report import Report
from tiltyard.projects.session import Session, test_submission
from tiltyard.server.leases import Leases
from tiltyard.server.settings import ServerSettings
from tiltyard.server.wire import DEFAULT_SESSION_SECONDS, OpenedSession

Upload = Annotated[UploadFile | None, File(description="The submission, as a tar.gz.")]
Params = Annotated[str, Form(description="Parameters, as a JSON object.")]
Whole = Annotated[bool, Query(description="Answer with the whole report and its milestones.")]


def session_routes(project: Project, leases: Leases, settings: ServerSettings) -> APIRouter:
    router = APIRouter(tags=["sessions"])

    async def files_of(upload: UploadFile | None) -> tuple[snapshot.File, ...]:
        if upload is None:
            return ()
        return await asyncio.to_thread(unpack, upload.file, 4 * settings.max_upload_bytes)

    @router.get("/schema")
    async def schema() -> dict[str, Any]:
        """The tests and their parameters."""
        return _schema(project)

    @router.post("/test")
    @router.post("/test/{path:path}")
    async def test_once(
        path: str = "", file: Upload = None, params: Params = "{}", report: Whole = False
    ) -> Response:
        """Set a submission up, run the tests at `path`, and close."""
        with leases.slot():
            outcome = await test_submission(
                project, await files_of(file), path, parse_params(params, "`params`")
            )
        return _answer(outcome, report)

    @router.post("/session")
    async def open_session(
        file: Upload = None,
        params: Params = "{}",
        timeout: Annotated[float, Form(gt=0, description="Idle seconds until it expires.")] = (
            DEFAULT_SESSION_SECONDS
        ),
    ) -> OpenedSession:
        """Set a submission up in a sandbox of its own."""

        async def open_one() -> Session:
            return await Session.open(
                project, await files_of(file), parse_params(params, "`params`")
            )

        seconds = min(timeout, settings.idle_seconds)
        return OpenedSession(session_id=await leases.add(open_one, seconds), timeout=seconds)

    @router.post("/session/{id}/test")
    @router.post("/session/{id}/test/{path:path}")
    async def test(
        id: str, path: str = "", params: Params = "{}", report: Whole = False
    ) -> Response:
        """Run the tests at `path`: one test gives its value, a suite its values by path."""
        with leases.use(id, Session) as session:
            return _answer(await session.test(path, parse_params(params, "`params`")), report)

    @router.delete("/session/{id}")
    async def close_session(id: str) -> dict[str, str]:
        """Run the teardown and delete the sandbox."""
        await leases.remove(id, Session)
        return {"status": "closed"}

    return router


def _answer(report: Report, whole: bool) -> Response:
    if whole:
        return Response(report.model_dump_json(), media_type="application/json")
    if report.setup_error is not None:
        return JSONResponse({"error": report.setup_error}, 422)
    value = report.value
    if isinstance(value, dict) and value.get("error", True) is None:
        # Envoi's client raises on any `error` key, even a null one.
        value = {key: item for key, item in value.items() if key != "error"}
    return JSONResponse(value)


def _schema(project: Project) -> dict[str, Any]:
    templates = sorted(project.templates, key=lambda template: template.path)
    schema = {
        "schema_version": "envoi.schema.v1",
        "capabilities": {
            "requires_session": project.setup is not None,
            "has_teardown": project.teardown is not None,
            "handler_mode": "async_only",
        },
        "tests": [template.path for template in templates],
        "test_metadata": {
            template.path: {
                "params_schema": template.handler.parameters.schema(),
                "description": template.handler.description,
            }
            for template in templates
        },
    }
    if project.setup:
        return {**schema, "setup_params_schema": project.setup.parameters.schema()}
    return schema
