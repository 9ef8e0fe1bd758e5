"""A small site with the paths and forms of some real tasks, and a page for each browser tool."""

import contextlib
import http.server
import threading
import time
from urllib.parse import parse_qs, urlsplit

USER, PASSWORD = "shopper", "opensesame"
PROFILE = "/user/MarvelsGrantMan136/edit_biography"
LOGINS = {
    "/users/sign_in": ("user[login]", "user[password]"),
    "/login": ("_username", "_password"),
    "/customer/account/login/": ("login[username]", "login[password]"),
    "/admin": ("login[username]", "login[password]"),
}
PAGES = {
    "/": f"""<link rel=stylesheet href=/site.css><a href=/dashboard/todos>To-Do List</a>
        <a href=/dashboard/issues>Issues</a> <a href={PROFILE}>Edit biography</a>
        <button onclick="fetch('/f/space/subscribe.json', {{method: 'POST'}})"
        >Subscribe</button>""",
    "/admin": "<h1>Best seller of 2022</h1><p>Quest Lumaflex™ Band",
    PROFILE: """<form method=post><textarea aria-label=Bio name="user_biography[biography]">Old
        </textarea><button>Save</button></form>""",
    "/contact": """<form method=post action="OTHER/dummy_bin">
        <input type=hidden name=form_id value=contact-form><input name=name value="Emma Lopez">
        <input name=email value=emma.lopez@gmail.com><input name=comment aria-label=Comment>
        <button>Send</button></form>""",
    "/ways-out": """<a href=OTHER/link>link</a> <a href=/redirect>redirect</a>
        <a href=OTHER/tab target=_blank>tab</a> <a href=FILE>file</a>
        <a href=chrome://version>chrome</a> <a href=/site.css download>download</a>
        <img src=OTHER/image><img src=/redirect><iframe src=OTHER/frame></iframe><p id=done></p>
        <script>
        const worker = new Worker(URL.createObjectURL(new Blob(["fetch('OTHER/worker')"])));
        new WebSocket("OTHER/socket".replace("http", "ws"));
        fetch("OTHER/fetch", {mode: "no-cors"}).then(() => "reached", () => "refused")
            .then(how => done.textContent = "The fetch was " + how);
        </script>""",
    "/widgets": """<p id=out>nothing</p><script>const say = s => out.textContent = s</script>
        <button onclick="say('sure ' + confirm('Sure?'))">Confirm</button>
        <button onclick="say('name ' + prompt('Name?'))">Prompt</button>
        <button onclick="alert('Hello'); say('alerted')">Alert</button>
        <button ondblclick="say('double ' + event.shiftKey)"
            onmouseover="say('over')">Mouse</button>
        <button onclick="fetch('/slow').then(r => r.text()).then(say)">Fetch</button>
        <button onclick="while (true);">Hang</button>
        <select aria-label=Size onchange="say(this.value)"><option>S<option value=large>L</select>
        <input aria-label=Word onkeyup="say('typed ' + this.value.length)" value=old>
        <input aria-label=Fixed readonly><input type=file aria-label=Upload>
        <a href=/dashboard/todos target=_blank>Tab</a>
        <iframe srcdoc="<button onclick=&quot;parent.out.textContent='framed'&quot;>In</button>">
        </iframe><button draggable=true>Card</button>
        <button ondragover="event.preventDefault()" ondrop="say('dropped')">Bin</button>
        <div style="height: 3000px"></div><script>onscroll = () => say('at ' + scrollY)</script>""",
    "/long": "".join(f"<p>Paragraph number {number}</p>" for number in range(1000)),
}


class Site(http.server.ThreadingHTTPServer):
    def __init__(self, **fill):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.fill, self.connections, self.posts, self.status = fill, 0, [], 200

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """A browser hangs up when it likes."""

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        by_header = self.headers.get("X-M2-Admin-Auto-Login") == f"{USER}:{PASSWORD}"
        is_known = by_header or "session=1" in self.headers.get("Cookie", "")
        if path in LOGINS and not is_known:
            user, password = LOGINS[path]
            fields = f'<input name="{user}"><input type=password name="{password}">'
            return self.send(f"<form method=post>{fields}<button>Sign in</button></form>")
        if path == "/redirect":
            return self.send("", 302, Location=f"{self.server.fill['OTHER']}/redirected")
        if path == "/slow":
            time.sleep(1.5)
            return self.send("fetched")
        page = PAGES.get(path, f"<h1>Page {path}</h1>") + f"<p>Signed {'in' if is_known else 'out'}"
        for name, value in self.server.fill.items():
            page = page.replace(name, value)
        return self.send(page, self.server.status)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        form = {name: value for name, [value] in parse_qs(body).items()}
        if self.path in LOGINS:
            if [form.get(name) for name in LOGINS[self.path]] != [USER, PASSWORD]:
                return self.send("", 302, Location=self.path)
            return self.send("", 302, Location="/", **{"Set-Cookie": "session=1; Path=/"})
        self.server.posts.append(form)
        if self.path.endswith(".json"):
            return self.send('{"subscribed": true}', **{"Content-Type": "application/json"})
        return self.send("", 302, Location="/")

    def send(self, text, status=200, **headers):
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(text.encode())}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(**fill):
    site = Site(**fill)
    threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield site
    finally:
        site.stop()


def config_for(site, **changes):
    """Upstream's config, with every site at this one. `changes` are by site."""
    account = {"credentials": {"username": USER, "password": PASSWORD}}
    sites = {name: {"urls": [site.url], **account} for name in ("gitlab", "reddit", "shopping")}
    sites["shopping_admin"] = {"urls": [f"{site.url}/admin"], **account}
    sites |= {name: {"urls": [site.url]} for name in ("map", "wikipedia")}
    return {
        "environments": {
            f"__{name.upper()}__": settings | changes.get(name, {})
            for name, settings in sites.items()
        }
    }
