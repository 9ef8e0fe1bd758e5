"""Grades a submission, given as texts by path, on a project in a folder."""

import tiltyard
from tiltyard.projects import session


def files(submission=()):
    return [
        tiltyard.File(path=path.encode(), data=text.encode(), mode=0o755)
        for path, text in dict(submission).items()
    ]


async def graded(folder, submission=(), path="", **params):
    project = tiltyard.make(folder).project
    return await session.test_submission(project, files(submission), path, params)
