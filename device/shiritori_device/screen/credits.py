"""The page that says whose work the table holds."""

import jinja2
from aiohttp import web

from shiritori_core.credits import load_credits
from shiritori_device.screen.access import admit

_templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


async def show_credits(request: web.Request) -> web.Response:
    await admit(request, "device", "tablet")
    html = _templates.get_template("credits.html").render(load_credits())
    return web.Response(text=html, content_type="text/html")
