"""`serve` and `demo`."""

import os
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import redirect_stdout, suppress

from woodcore.catalog.migrations import recorded_format, refuse_newer
from woodcore.cli.output import show
from woodcore.errors import WoodcoreError
from woodcore.files import BUNDLE
from woodcore.hosts import NAMES_VARIABLE, is_loopback, refuse_open_address
from woodcore.progress_bars import progress_bars
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import DEMO_VARIABLE, WORKSPACE_VARIABLE, Workspace

_USUAL_PORTS = range(8501, 8601)


def serve(arguments: Namespace) -> None:
    workspace = Workspace.locate(arguments.workspace)
    refuse_newer(recorded_format(workspace))
    refuse_open_address(workspace, arguments.host)
    os.environ[WORKSPACE_VARIABLE] = str(workspace.root)
    if arguments.name:
        os.environ[NAMES_VARIABLE] = ",".join(arguments.name)
    _run_dashboard(arguments, workspace, _free_port(arguments))


def demo(arguments: Namespace) -> None:
    from woodcore.demo.building import build_demo

    if not is_loopback(arguments.host):
        raise WoodcoreError("The demo has no sign-in, so it is served only on 127.0.0.1.")
    if not arguments.build_only:
        _free_port(arguments)  # refuse a bad address before the wait, not after it
    with progress_bars() as progress:
        workspace = build_demo(arguments.workspace, progress)
    if arguments.build_only:
        document = {"workspace": str(workspace.root), "synthetic": True}
        show(arguments, document, [SYNTHETIC_NOTICE, f"The demo is in {workspace.root}."])
        return
    os.environ[DEMO_VARIABLE] = str(workspace.root)
    _run_dashboard(arguments, workspace, _free_port(arguments))


def _free_port(arguments: Namespace) -> int:
    family = socket.AF_INET6 if ":" in arguments.host else socket.AF_INET
    for port in _USUAL_PORTS if arguments.port is None else [arguments.port]:
        try:
            with socket.create_server((arguments.host, port), family=family) as probe:
                return probe.getsockname()[1]
        except OSError, OverflowError:
            continue
    raise WoodcoreError(
        f"Port {port} of {arguments.host} is in use or not allowed. Choose another with --port."
    )


def _run_dashboard(arguments: Namespace, workspace: Workspace, port: int) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(arguments.host, arguments.host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    if not is_loopback(arguments.host):
        print(
            "Without HTTPS in front of it, passwords cross the network in clear.", file=sys.stderr
        )
    document = {"url": url, "workspace": str(workspace.root)}
    show(arguments, document, [f"Opening {workspace.root} at {url}. Ctrl+C stops it."])
    if not arguments.no_browser and _has_screen():
        threading.Thread(target=_open_browser, args=(url, host, port), daemon=True).start()

    from woodcore.ui.server import run_server

    with redirect_stdout(sys.stderr):
        run_server(BUNDLE / "app.py", arguments.host, port)


def _has_screen() -> bool:
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def _open_browser(url: str, host: str, port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port)):
            webbrowser.open(url)
            return
        time.sleep(0.2)
