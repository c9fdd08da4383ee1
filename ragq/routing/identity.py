"""Finding out who sent a request: by its key or login, or else by where it came from."""

from collections.abc import Mapping
from dataclasses import replace
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from ragq.config import Settings
from ragq.errors import Forbidden, Unauthorised
from ragq.language import message
from ragq.operations.access import LOCAL_ADMIN, Caller, Role
from ragq.operations.keys import Keys

Environ = Mapping[str, str]
Address = IPv4Address | IPv6Address
_PROXY_HEADERS = (
    "FORWARDED",
    "X_FORWARDED_FOR",
    "X_FORWARDED_HOST",
    "X_FORWARDED_PROTO",
    "X_REAL_IP",
    "VIA",
)


def key_sent(environ: Environ) -> str:
    header = environ.get("HTTP_AUTHORIZATION", "").strip()
    scheme, _, rest = header.partition(" ")
    return rest.strip() if scheme.lower() == "bearer" else header


def identify(settings: Settings, keys: Keys, environ: Environ, key: str) -> Caller:
    """Give the caller, or raise if they have no rights at all."""
    is_trusted = _is_on_trusted_network(settings, environ)
    if key and (holder := keys.holder(key)):
        return replace(holder, is_on_trusted_network=is_trusted)
    is_locked = keys.is_locked()
    address = _direct_address(environ)
    if address and address.is_loopback and not is_locked:
        _refuse_other_sites(settings, environ)
        return LOCAL_ADMIN
    # Served as keyless, a revoked reader on a trusted network would become an editor.
    if keys.was_issued(key):
        raise Unauthorised(message("key_revoked"))
    if keys.is_token(key):
        raise Unauthorised(message("login_ended"))
    if address and is_trusted:
        _refuse_other_sites(settings, environ)
        name = f"network {address}"
        return Caller(name, Role.EDITOR, is_on_trusted_network=True, is_anonymous=True)
    if is_locked:
        raise Unauthorised(message("key_needed"))
    raise Forbidden(message("only_this_machine"))


def _is_on_trusted_network(settings: Settings, environ: Environ) -> bool:
    """A proxy's headers are not looked at here, since any caller can add them."""
    if not settings.trusted_networks:
        return False
    address = _as_address(environ.get("REMOTE_ADDR", ""))
    return address is not None and any(address in each for each in settings.trusted_networks)


def _direct_address(environ: Environ) -> Address | None:
    """Through a proxy every caller has the proxy's address, which therefore proves nothing."""
    if any(f"HTTP_{header}" in environ for header in _PROXY_HEADERS):
        return None
    return _as_address(environ.get("REMOTE_ADDR", ""))


def _as_address(text: str) -> Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _refuse_other_sites(settings: Settings, environ: Environ) -> None:
    """A browser on a trusted machine also runs other sites' pages, which must gain nothing by it."""
    host = environ.get("HTTP_HOST", "localhost").lower()
    page = environ.get("HTTP_ORIGIN") or environ.get("HTTP_REFERER")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        is_from_other_page = page is not None and urlsplit(page).netloc.lower() != host
    except ValueError:
        name, is_from_other_page = "", True
    # Another site can point a name of its own at this machine, so only known names are served.
    known = {"localhost", settings.host, *(each.lower() for each in settings.allowed_hosts)}
    if not (_as_address(name) or name in known or host in known):
        raise Forbidden(message("host_unknown", name=name))
    browser_says_other_site = environ.get("HTTP_SEC_FETCH_SITE", "none") not in (
        "none",
        "same-origin",
    )
    if is_from_other_page or browser_says_other_site:
        raise Forbidden(message("other_sites_need_key"))
