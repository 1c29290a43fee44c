"""Where a URL that a user gave us may lead: to the public internet, or to a host that ops allow."""

import re
import socket
from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

PORTS = {"http": 80, "https": 443}
GLOBAL_IPV6 = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Python calls these global, but they lead inside: 6to4 tunnels, and two clouds' metadata services.
INSIDE = [ip_network(network) for network in ("2002::/16", "192.0.0.0/24", "168.63.129.16/32")]
# A name's last label is never a number: resolvers disagree on what 0177.1 and 0x7f000001 mean.
NAME = re.compile(r"([a-z0-9_-]+\.)*(?!(\d+|0x[0-9a-f]*)\.?$)[a-z0-9_-]+\.?")


class Endpoint(NamedTuple):
    host: str
    port: int

    @property
    def host_in_url(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def netloc(self) -> str:
        return f"{self.host_in_url}:{self.port}"

    @property
    def spellings(self) -> set[str]:
        """The entries that name it: its host alone, or with its port."""
        return {self.host, self.host_in_url, self.netloc}

    @property
    def allowed(self) -> bool:
        return any(entry.strip().lower() in self.spellings for entry in settings.ALLOWED_OUTBOUND_HOSTS)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if ip in NAT64:
        ip = IPv4Address(ip.packed[-4:])
    routed = ip.version == 4 or ip in GLOBAL_IPV6
    return routed and ip.is_global and not ip.is_multicast and not any(ip in network for network in INSIDE)


def plain_host(host: str) -> str:
    """The one spelling of a host that every client reads alike. Raises ValueError if it has none."""
    with suppress(ValueError):
        return str(ip_address(host))
    name = host.encode("idna").decode().lower()
    if not NAME.fullmatch(name):
        raise ValueError(host)
    return name


def endpoint_of(url: str, *, schemes: Collection[str] = ("https",)) -> Endpoint:
    """Check a URL's form, without looking its host up."""
    invalid = ValidationError(_("Enter a full address that starts with https://."), code="invalid")
    try:
        parts = urlsplit(url)
        endpoint = Endpoint(plain_host(parts.hostname or ""), parts.port or PORTS[parts.scheme])
    except (ValueError, KeyError):
        raise invalid from None
    # URL parsers disagree on where these end the host.
    if re.search(r"[\\\s\x00-\x1f\x7f]", url):
        raise invalid
    if "@" in parts.netloc:
        raise ValidationError(_("Leave the user name and password out of the address."), code="userinfo")
    if parts.scheme not in schemes and not endpoint.allowed:
        raise invalid
    return endpoint


def resolve(endpoint: Endpoint) -> list[str]:
    """The host's addresses, all vetted. Connect to these, since a second look-up may answer differently."""
    found = socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not endpoint.allowed and not all(map(is_public, addresses)):
        raise ValidationError(
            _("%(host)s is a private address. Ops can allow it in ALLOWED_OUTBOUND_HOSTS."),
            code="private",
            params={"host": endpoint.host},
        )
    return addresses


def check_url(url: str, *, schemes: Collection[str] = ("https",)) -> list[str]:
    endpoint = endpoint_of(url, schemes=schemes)
    try:
        return resolve(endpoint)
    except socket.gaierror:
        raise ValidationError(
            _("The host %(host)s was not found."), code="unresolved", params={"host": endpoint.host}
        ) from None


def validate_url(url: str) -> None:
    """For forms. A name that does not resolve today passes, as every connection is vetted again."""
    with suppress(socket.gaierror):
        resolve(endpoint_of(url))
