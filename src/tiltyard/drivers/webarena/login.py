"""Signing in to the sites before the agent arrives."""

import contextlib
from typing import TYPE_CHECKING, NamedTuple

import tiltyard
from tiltyard.drivers.browser.gate import address_of
from tiltyard.drivers.webarena.sites import Site

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Response, Route

LOGIN_SECONDS = 60


class Form(NamedTuple):
    """Where it is, and the selectors of its fields."""

    path: str
    username: str
    password: str


LOGIN_FORMS = {
    "gitlab": Form("/users/sign_in", '[name="user[login]"]', '[name="user[password]"]'),
    "reddit": Form("/login", '[name="_username"]', '[name="_password"]'),
    "shopping": Form(
        "/customer/account/login/", '[name="login[username]"]', '[name="login[password]"]'
    ),
    "shopping_admin": Form("", '[name="login[username]"]', '[name="login[password]"]'),
}
LOGIN_HEADERS = {
    "reddit": "X-Postmill-Auto-Login",
    "shopping": "X-M2-Customer-Auto-Login",
    "shopping_admin": "X-M2-Admin-Auto-Login",
}


async def visit(page: "Page", url: str) -> None:
    """Open a page that the episode cannot do without."""
    _check_it_is_up(await page.goto(url))


def _check_it_is_up(response: "Response | None") -> None:
    if response and response.status >= 500:
        raise tiltyard.InfrastructureError(f"{response.url} answers with status {response.status}.")


async def sign_in(context: "BrowserContext", site: Site) -> None:
    assert site.login
    form, page = LOGIN_FORMS[site.name], await context.new_page()
    page.set_default_timeout(LOGIN_SECONDS * 1000)
    await visit(page, site.url + form.path)
    await page.locator(f"{form.username}:visible").first.fill(site.login[0])
    password = page.locator(f"{form.password}:visible").first
    await password.fill(site.login[1])
    async with page.expect_navigation() as navigation:
        await password.press("Enter")
    _check_it_is_up(response := await navigation.value)
    if (response and not response.ok) or await password.count():
        raise _refused(site)
    await page.close()


async def sign_in_by_header(context: "BrowserContext", site: Site) -> None:
    """The header goes to that site alone. Others would need leave for it, by CORS."""
    from playwright.async_api import Error

    assert site.login
    header = {LOGIN_HEADERS[site.name]: ":".join(site.login)}

    async def add_header(route: "Route") -> None:
        with contextlib.suppress(Error):  # its tab has gone
            await route.continue_(headers={**route.request.headers, **header})

    await context.route(lambda url: address_of(url) == address_of(site.url), add_header)


async def check_signed_in(page: "Page", site: Site) -> None:
    """A site that ignores the header asks for a password, and every task on it would fail."""
    asks = page.locator(f"{LOGIN_FORMS[site.name].password}:visible")
    if address_of(page.url) == address_of(site.url) and await asks.count():
        raise _refused(site)


def _refused(site: Site) -> tiltyard.InfrastructureError:
    assert site.login
    return tiltyard.InfrastructureError(
        f"{site.url} did not let {site.login[0]} sign in. Check the credentials of {site.name}."
    )
