"""Which proxy a configuration's requests go through. Every transport asks here, so that they cannot disagree."""

import urllib.request
from ipaddress import ip_address, ip_network

import httpx2

from harness.config import EndpointConfig
from harness.errors import UsageError


def proxy_for(config: EndpointConfig) -> str | None:
    """Its address, with its password."""
    proxies, url = urllib.request.getproxies(), httpx2.URL(config.url)
    scheme = url.scheme if proxies.get(url.scheme) else "all"
    address = proxies.get(scheme)
    if not address or config.is_local or any(_covers(entry, url) for entry in proxies.get("no", "").split(",")):
        return None
    try:
        proxy = httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        proxy = None
    if proxy is None or proxy.url.scheme not in ("http", "https"):
        # The value is not quoted, since it may hold a password.
        raise UsageError(
            f"{scheme.upper()}_PROXY is not the address of an HTTP proxy (SOCKS is not supported). "
            f"Set it to http://HOST:PORT, or add {url.host} to NO_PROXY."
        )
    return str(proxy.url.copy_with(username=proxy.auth[0], password=proxy.auth[1]) if proxy.auth else proxy.url)


def _covers(entry: str, url: httpx2.URL) -> bool:
    """Whether an entry of NO_PROXY names this address. urllib's own test knows no networks, and no `*.` prefix."""
    scheme, _, entry = entry.strip().lower().rpartition("://")
    if scheme not in ("", "all", url.scheme):
        return False
    try:
        return ip_address(url.host) in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        pass
    host = f"[{url.host}]" if ":" in url.host else url.host
    port = url.port or (443 if url.scheme == "https" else 80)
    name = entry.removesuffix(f":{port}").removeprefix("*")
    return entry == "*" or host == name or host.endswith("." + name.removeprefix("."))
