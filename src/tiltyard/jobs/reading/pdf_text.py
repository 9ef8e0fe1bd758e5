"""A program that prints the text of the PDF on its input, in bounded time and memory."""

import contextlib
import io
import resource
import sys

if __name__ == "__main__":
    import pypdf

    for kind, limit in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, 5),
        (resource.RLIMIT_AS, 1 << 30),
    ):
        with contextlib.suppress(ValueError):  # the limit is lower already, or unknown to macOS
            resource.setrlimit(kind, (limit, limit))
    pages = pypdf.PdfReader(io.BytesIO(sys.stdin.buffer.read())).pages
    text = "\n".join(page.extract_text() for page in pages)
    sys.stdout.buffer.write(text[:1_000_000].encode(errors="replace"))
