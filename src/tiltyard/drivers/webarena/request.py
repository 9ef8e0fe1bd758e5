"""What the agent is told: the facts of upstream's example prompts, in our words."""

from importlib import resources

from tiltyard.drivers.webarena.config import Assignment
from tiltyard.drivers.webarena.sites import Site

_ABOUT = {
    "gitlab": "GitLab.",
    "map": "A map, with search and directions. Take the user to be in Pennsylvania, USA.",
    "reddit": "A discussion forum.",
    "shopping": "An online shop.",
    "shopping_admin": "The merchant's admin portal of an online shop.",
    "wikipedia": "Wikipedia.",
}


def request_for(task: Assignment) -> str:
    template = resources.files(__package__).joinpath("request.md").read_text()
    sites = "\n".join(map(_describe, task.sites))
    return template.format(intent=task.render(task.published["intent"]), sites=sites)


def _describe(site: Site) -> str:
    line = f"- {site.url}: {_ABOUT.get(site.name, site.name)}"
    if site.login:
        username, password = site.login
        line += f" You are signed in as {username}. If asked, the password is {password}"
    return line
