"""`serve` and `demo`."""

import os
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import redirect_stdout

from woodcore.cli.output import show
from woodcore.errors import WoodcoreError
from woodcore.files import BUNDLE
from woodcore.progress_bars import progress_bars
from woodcore.vocabulary import LOOPBACK_HOSTS, SYNTHETIC_NOTICE
from woodcore.workspace import DEMO_VARIABLE, WORKSPACE_VARIABLE, Workspace

_USUAL_PORTS = range(8501, 8601)


def serve(arguments: Namespace) -> None:
    workspace = Workspace.locate(arguments.workspace)
    os.environ[WORKSPACE_VARIABLE] = str(workspace.root)
    _run_dashboard(arguments, workspace, _free_port(arguments))


def demo(arguments: Namespace) -> None:
    from woodcore.demo.building import build_demo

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
    if arguments.host not in LOOPBACK_HOSTS:
        raise WoodcoreError(
            f"Woodcore has no sign-in, so on {arguments.host} anyone could read this computer's "
            f"images. Use {' or '.join(LOOPBACK_HOSTS)}, and an SSH tunnel from other computers."
        )
    for port in _USUAL_PORTS if arguments.port is None else [arguments.port]:
        try:
            with socket.create_server((arguments.host, port)) as probe:
                return probe.getsockname()[1]
        except OSError, OverflowError:
            continue
    raise WoodcoreError(f"Port {port} is in use or not allowed. Choose another with --port.")


def _run_dashboard(arguments: Namespace, workspace: Workspace, port: int) -> None:
    url = f"http://{arguments.host}:{port}"
    document = {"url": url, "workspace": str(workspace.root)}
    show(arguments, document, [f"Opening {workspace.root} at {url}. Ctrl+C stops it."])
    if not arguments.no_browser and _has_screen():
        threading.Thread(target=_open_browser, args=(arguments.host, port), daemon=True).start()

    from woodcore.ui.server import run_server

    with redirect_stdout(sys.stderr):
        run_server(BUNDLE / "app.py", arguments.host, port)


def _has_screen() -> bool:
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def _open_browser(host: str, port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex((host, port)) == 0:
                webbrowser.open(f"http://{host}:{port}")
                return
        time.sleep(0.2)
