"""Serves the forum kept in the working folder. Takes a port (0 for any), and prints the one in use once ready."""

import os
import signal
import socket
import sys
import threading
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server


def serve(port: int) -> None:
    # Ctrl-C reaches every process on the terminal, and the bot should stop before its forum does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["DJANGO_SETTINGS_MODULE"] = "forumwatch.demo.site.settings"
    django.setup()
    if not Path(settings.DATABASES["default"]["NAME"]).exists():
        from forumwatch.demo.site.seed import seed

        seed()
    listener = socket.create_server(("127.0.0.1", port))
    server = create_server(StaticFilesHandler(get_wsgi_application()), sockets=[listener])
    threading.Thread(target=server.run, daemon=True).start()
    print(listener.getsockname()[1], flush=True)
    # Standard input closes when the parent ends, however it ends, so the forum is never left behind.
    sys.stdin.read()


serve(int(sys.argv[1]))
