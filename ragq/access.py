"""Who is calling, and what they may touch."""

import hmac
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from ragq.config import Settings
from ragq.errors import Forbidden, Unauthorised
from ragq.store import keys
from ragq.store.tables import Allowed

_PROXY_HEADERS = (
    "FORWARDED",
    "X_FORWARDED_FOR",
    "X_FORWARDED_HOST",
    "X_FORWARDED_PROTO",
    "X_REAL_IP",
    "VIA",
)


class Role(IntEnum):
    ANYONE = 0
    READER = 1
    EDITOR = 2
    ADMIN = 3


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role
    collections: Allowed = None

    def require(self, role: Role) -> None:
        if self.role < role:
            raise Forbidden(f"This needs the {role.name.lower()} role. Ask for a key that has it.")

    def require_collections(self, names: Sequence[str]) -> None:
        for name in names:
            if self.collections is not None and name not in self.collections:
                raise Forbidden(f"Your key does not cover the collection {name}.")

    def require_all_collections(self) -> None:
        if self.collections is not None:
            raise Forbidden("This affects every collection, and your key is limited to some.")

    @property
    def sees_records_of(self) -> str | None:
        """Whose conversations this caller may read: None for everyone's."""
        return None if self.role == Role.ADMIN and self.collections is None else self.name


NOBODY = Caller("", Role.ANYONE)


def is_locked(settings: Settings) -> bool:
    return bool(settings.api_key) or keys.exist()


def key_holder(settings: Settings, key: str) -> Caller | None:
    if settings.api_key and hmac.compare_digest(
        keys.digest_of(key), keys.digest_of(settings.api_key)
    ):
        return Caller("local", Role.ADMIN)
    if found := keys.find(key):
        # The digest tells this key from a later one of the same name.
        name = f"key {found.name} {found.digest[:8]}"
        return Caller(name, Role[found.role.upper()], found.collections)
    return None


def identify(settings: Settings, environ: Mapping[str, str]) -> Caller:
    locked = is_locked(settings)
    scheme, _, rest = (given := environ.get("HTTP_AUTHORIZATION", "").strip()).partition(" ")
    if locked and (
        holder := key_holder(settings, rest.strip() if scheme.lower() == "bearer" else given)
    ):
        return holder
    address = _address(environ.get("REMOTE_ADDR", ""))
    # Through a proxy every caller has the proxy's address, which therefore proves nothing.
    if address and not any(f"HTTP_{header}" in environ for header in _PROXY_HEADERS):
        if address.is_loopback and not locked:
            return _not_a_web_page(settings, environ, Caller("local", Role.ADMIN))
        if any(address in network for network in settings.trusted_networks):
            return _not_a_web_page(settings, environ, Caller(f"network {address}", Role.EDITOR))
    if locked:
        raise Unauthorised("This needs a valid API key. Make one with: ragq keys create NAME")
    raise Forbidden(
        "With no key configured, ragq serves only this machine and trusted networks, and nothing "
        "through a proxy. Set RAGQ_TRUSTED_NETWORKS, or run: ragq keys create NAME"
    )


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _not_a_web_page(settings: Settings, environ: Mapping[str, str], caller: Caller) -> Caller:
    """A browser on a trusted machine also runs other sites' pages. They must gain nothing by it."""
    host = environ.get("HTTP_HOST", "localhost").lower()
    try:
        name = urlsplit(f"//{host}").hostname or ""
        source = environ.get("HTTP_ORIGIN") or environ.get("HTTP_REFERER")
        is_foreign = source is not None and urlsplit(source).netloc.lower() != host
    except ValueError:
        name, is_foreign = "", True
    allowed = {"localhost", settings.host, *(each.lower() for each in settings.allowed_hosts)}
    if not (_address(name) or name in allowed or host in allowed):
        raise Forbidden(f"The host name {name!r} is not known. Add it to RAGQ_ALLOWED_HOSTS.")
    if is_foreign or environ.get("HTTP_SEC_FETCH_SITE", "none") not in ("none", "same-origin"):
        raise Forbidden("Pages of other sites may not call ragq without a key.")
    return caller
