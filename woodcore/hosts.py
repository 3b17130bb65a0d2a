"""Where the dashboard may listen, and under which names it answers."""

import os
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace

NAMES_VARIABLE = "WOODCORE_HOST_NAMES"
HOW_TO_SET_UP = "woodcore users add YOUR_NAME --role administrator --role curator"


def is_loopback(host: str | None) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def refuse_open_address(workspace: Workspace, host: str | None) -> None:
    if not is_loopback(host) and not workspace.has_sign_in:
        raise WoodcoreError(
            f"This workspace has no sign-in, so on {host or 'every address'} anyone could read and "
            f"change it. Use 127.0.0.1, or set sign-in up first: {HOW_TO_SET_UP}"
        )


def answers_to(host: str | None, listening_on: str | None) -> bool:
    """With sign-in on. A bare address is safe: only a name can be pointed here by a stranger."""
    names = os.environ.get(NAMES_VARIABLE, "").lower().replace(",", " ").split()
    if is_loopback(host) or host in names:
        return True
    own = (listening_on, socket.gethostname().lower())
    return not is_loopback(listening_on) and (bool(_address(host)) or host in own)


def _address(host: str | None) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host or "")
    except ValueError:
        return None
