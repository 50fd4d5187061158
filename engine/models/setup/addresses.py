"""Base URLs and proxies, checked before any request."""

import re
from collections.abc import Mapping
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from tauglich.engine.errors import InputError

LOOPBACK = "localhost"


def checked_url(url: str, source: str, example: str = "http://localhost:8000/v1") -> SplitResult:
    """The error never repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.port != 0
        host = (parts.hostname or "").encode("idna")
        if re.fullmatch(rb"(\d+\.){3}\d+", host):
            ip_address(host.decode())
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(rb"[\w.:-]+", host) or " " in url or not url.isprintable():
        raise InputError(f"{source} is not an http:// or https:// URL. Write it like {example}.")
    return parts


def canonical_host(host: str) -> str:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".")
    return LOOPBACK if address.is_loopback or address.is_unspecified else str(address)


def proxy_variable(target: SplitResult, variables: Mapping[str, str]) -> str | None:
    """The name of the standard variable that gives the proxy for this URL, if one does."""
    exempt = variables.get("no_proxy") or variables.get("NO_PROXY") or ""
    if any(_exempts(entry, target) for entry in exempt.lower().replace(",", " ").split()):
        return None
    names = (f"{target.scheme}_proxy", "all_proxy")
    return next((n for name in names for n in (name, name.upper()) if variables.get(n)), None)


def _exempts(entry: str, target: SplitResult) -> bool:
    host = target.hostname or ""
    try:
        return ip_address(host) in ip_network(entry, strict=False)
    except ValueError:
        domain = f".{entry.lstrip('*.')}"
        names = (host, canonical_host(host), f"{host}:{target.port}")
        return entry == "*" or any(f".{name}".endswith(domain) for name in names)
