"""Our environments as Gymnasium's, and Gymnasium's text environments as ours."""

from tiltyard.interop.extras import needs_extra

with needs_extra("gymnasium"):
    import gymnasium

from tiltyard.interop.gymnasium.exported import TiltyardEnv

__all__ = ["TiltyardEnv"]

gymnasium.register("Tiltyard-v0", f"{__name__}:TiltyardEnv")
