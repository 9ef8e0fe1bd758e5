"""Reset, step and grade, for any environment."""

import warnings

from fastapi import APIRouter

from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation
from tiltyard.core.snapshot import Snapshot
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.runs.episode import Budget
from tiltyard.runs.recorder import Unrecorded
from tiltyard.runs.rollout import Rollout, new_episode
from tiltyard.server.leases import Leases
from tiltyard.server.settings import ServerSettings
from tiltyard.server.wire import Description, OpenedEpisode, Opening


def episode_routes(make: EnvironmentFactory, leases: Leases, settings: ServerSettings) -> APIRouter:
    router = APIRouter(tags=["episodes"])
    spec = make().spec
    # FastAPI hides this warning about its own code, but not for a model that is built late.
    warnings.filterwarnings("ignore", "The 'alias' attribute with value 'action'")

    def require_snapshots() -> None:
        if spec.restore == "none":
            raise UsageError(f"{spec.name} has no snapshots.")

    @router.get("/environment")
    async def describe() -> Description:
        """What is served here."""
        return Description(spec=spec, max_upload_bytes=settings.max_upload_bytes)

    @router.post("/episodes")
    async def reset(opening: Opening | None = None) -> OpenedEpisode:
        """Begin an episode. Budgets and the record are the client's to keep."""
        opening = opening or Opening()
        if opening.snapshot:
            require_snapshots()

        async def open_one() -> DrivenEpisode:
            environment = make()
            record = new_episode(environment, "remote", opening.task, Budget(steps=None))
            episode = DrivenEpisode(Rollout(environment, record, Unrecorded()))
            try:
                await episode.begin(opening.snapshot)
            except BaseException:
                await episode.close()
                raise
            return episode

        id = await leases.add(open_one, settings.idle_seconds)
        with leases.use(id, DrivenEpisode) as episode:
            return OpenedEpisode(id=id, observation=episode.rollout.observation)

    @router.post("/episodes/{id}/step")
    async def step(id: str, action: Action) -> Observation:
        """Apply one action."""
        with leases.use(id, DrivenEpisode) as episode:
            return await episode.step(action)

    @router.post("/episodes/{id}/grade")
    async def grade(id: str) -> Grade:
        """End the episode and grade it. Our failure is a 503, never a reward of 0."""
        with leases.use(id, DrivenEpisode) as episode:
            finished = await episode.finish()
        if finished.grade is None:
            raise InfrastructureError(finished.error and finished.error.message)
        return finished.grade

    @router.get("/episodes/{id}/snapshot")
    async def snapshot(id: str) -> Snapshot:
        """The state now, from which another episode can begin."""
        require_snapshots()
        with leases.use(id, DrivenEpisode) as episode:
            return await episode.rollout.environment.snapshot()

    @router.delete("/episodes/{id}")
    async def close_episode(id: str) -> dict[str, str]:
        """Free the episode's sandbox."""
        await leases.remove(id, DrivenEpisode)
        return {"status": "closed"}

    return router
