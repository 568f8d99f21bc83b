"""Hosts in URLs and connection strings, which may have holes."""

import ipaddress
import re

from effects.programs.words import words
from effects.text import known

_AUTHORITY = re.compile(r"(?:[a-zA-Z][\w+.:-]{0,30}://)?([^/?#\\]*)")
_PORT = re.compile(r"(?<!:)[:,](\d{1,5})$")


def split_url(url: str) -> tuple[str, str]:
    """The host, in lower case with no user and no port, and what follows it. The scheme is optional."""
    found = _AUTHORITY.match(url)
    assert found
    host = found[1].rpartition("@")[2]
    host = host[1:].partition("]")[0] if host.startswith("[") else host if host == "::1" else host.partition(":")[0]
    return host.lower().rstrip("."), url[found.end() :]


def host_of(url: str) -> str:
    return split_url(url)[0]


def port_of(url: str) -> str:
    """The port that an address states, or ""."""
    found = _PORT.search(url.removesuffix(split_url(url)[1]).rpartition("@")[2])
    return found[1] if found else ""


def stem(host: str) -> str:
    """A host less its top-level domain, since `.dev` and `.test` say nothing of an environment."""
    return host.rpartition(".")[0] or host


def in_bucket(path: str) -> bool:
    return path.startswith(("s3://", "gs://", "az://", "r2://"))


def is_local(host: str) -> bool:
    if host in words("this_machine")["names"] or (known(host) and _is_in_local_domain(host)):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def _is_in_local_domain(host: str) -> bool:
    """In front of 127.0.0.1.nip.io, digits may spell another address."""
    domain = next((each for each in words("this_machine")["domains"] if f".{host}".endswith(f".{each}")), "")
    return bool(domain) and not (domain[0].isdigit() and re.search(r"\d", host.removesuffix(domain)))
