"""A benchmark's files from the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

import tiltyard


def from_hub(repo: str, patterns: Sequence[str]) -> Path:
    """The local folder of a data set, with its files that match one of `patterns`.

    They are kept in the hub's own cache, which also serves them when the hub is out of reach.
    """
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(repo, repo_type="dataset", allow_patterns=list(patterns)))
    except Exception as error:  # Each version of the client has another HTTP library's errors.
        raise _refusal(repo, _why(error)) from error
    if not folder.is_dir():
        raise _refusal(repo, f"it has no file like {' or '.join(patterns)}")
    return folder


def _why(error: Exception) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.GatedRepoError):
        return "it is gated. Ask for access on its page, then set HF_TOKEN or run: hf auth login"
    if isinstance(error, errors.RepositoryNotFoundError):
        return "it is not there, or it is private and HF_TOKEN gives no access"
    cause = error.__cause__ or error
    detail = f"{type(cause).__name__}: {str(cause).strip().partition(chr(10))[0]}"
    if isinstance(error, errors.LocalEntryNotFoundError):
        return f"the hub is unreachable, and the cache lacks it ({detail})"
    return f"the download failed ({detail})"


def _refusal(repo: str, why: str) -> tiltyard.UsageError:
    return tiltyard.UsageError(
        f"Cannot get the data set {repo} from the Hugging Face hub: {why}. "
        "To use a copy of your own, give --data PATH."
    )
