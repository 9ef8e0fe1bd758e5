"""The episodes that the default suite plays on bubblewrap."""

from tests.interop.harbor_import.test_episodes import *  # noqa: F403
