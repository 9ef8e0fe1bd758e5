"""Our environments as those of Tinker's cookbook."""

from tiltyard.interop.extras import needs_extra

with needs_extra("tinker"):
    import tinker_cookbook  # noqa: F401

from tiltyard.interop.tinker.groups import TiltyardDatasetBuilder, TiltyardGroupBuilder

__all__ = ["TiltyardDatasetBuilder", "TiltyardGroupBuilder"]
