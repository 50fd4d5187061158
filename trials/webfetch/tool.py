"""Web pages as text. They come from the world, so it never opens a socket."""

import re
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote, urljoin

from tauglich.engine import Tool, ToolError, World

_UNSEEN = frozenset({"script", "style", "template"})
_CELLS = frozenset({"td", "th"})
_INLINE = frozenset({"a", "b", "code", "em", "i", "small", "span", "strong", "sub", "sup", "u"})


class WebFetch(Tool):
    name = "webfetch"
    description = "Fetches a web page and returns its text, with each link's URL in brackets."
    parameters = {"type": "object", "properties": {"url": {"type": "string"}}, "required": ["url"]}
    trials = "trials.yaml"

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        wanted = _address(arguments["url"])
        for url, html in world.pages.items():
            if _address(url) == wanted:
                return _Text(url).read(html) or "(empty page)"
        raise ToolError(f"404 Not Found: {arguments['url']}")


def _address(url: str) -> str:
    """Without the parts that a real site would redirect or ignore."""
    bare = re.sub(r"^(https?://)?(www\.)?", "", url.strip().partition("#")[0], flags=re.IGNORECASE)
    host, _, path = bare.partition("/")
    return f"{host.lower()}/{unquote(path).rstrip('/')}"


class _Text(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self._parts: list[str] = []
        self._link: str | None = None
        self._unseen = False

    def read(self, html: str) -> str:
        self.feed(html)
        self.close()
        lines = (" ".join(line.split()) for line in "".join(self._parts).split("\n"))
        return "\n".join(line.strip("| ") for line in lines if line.strip("| "))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen |= tag in _UNSEEN
        if tag == "a":
            self._link = dict(attrs).get("href")
        elif tag not in _INLINE:
            self._parts.append(" | " if tag in _CELLS else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._unseen &= tag not in _UNSEEN
        if tag == "a" and self._link:
            self._parts.append(f" [{urljoin(self._url, self._link)}]")
        elif tag not in _INLINE | _CELLS:
            self._parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._parts.append(data.replace("\n", " "))
