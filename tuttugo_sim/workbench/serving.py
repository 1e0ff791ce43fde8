"""Starts the workbench's server."""

import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import chdir

import uvicorn

from ..base.errors import InputError
from ..base.files import as_path, reason
from ..base.kinds import Whole
from .guards import HOST, Guard
from .jobs import Jobs
from .routes import routes_for

_PORT = Whole(0, 65_535)


def serve(folder: str | os.PathLike[str], port: object, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Serves the workbench on a folder until Ctrl-C. Port 0 is any free one, and `announce` is given the address."""
    path = as_path(folder, "FOLDER")
    if not path.is_dir():
        raise InputError(f"{path} is not a folder. Give the one that has, or is to have, your games and results.")
    with _listening(_PORT.read("port", port)) as listener, chdir(path):
        port_in_use, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        address = f"http://{HOST}:{port_in_use}/?token={token}"
        jobs = Jobs()
        guarded = Guard(routes_for(jobs), port_in_use, token)
        config = uvicorn.Config(guarded, log_level="warning", ws="none", lifespan="off", proxy_headers=False)
        announce(address)
        if opens_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        try:
            uvicorn.Server(config).run([listener])
        finally:
            jobs.stop_all()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"port {port} cannot be used: {reason(error)}. With --port 0, a free one is taken.") from None
