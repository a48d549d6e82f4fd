"""`hatsumimi serve`."""

from contextlib import suppress
from importlib.util import find_spec
from threading import Thread
from typing import Annotated

from typer import Option

from hatsumimi.cli.detector_options import KnownOption
from hatsumimi.cli.discover import BuiltinOption, ThresholdOption
from hatsumimi.cli.filters import NeededDbOption
from hatsumimi.cli.options import ModelOption
from hatsumimi.cli.output import note
from hatsumimi.errors import HatsumimiError


def serve(
    db: NeededDbOption,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8823,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="HATSUMIMI_TOKEN", metavar="SECRET", help="What callers must send as a bearer token.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which callers reach this server. Repeats.")
    ] = None,
    open_page: Annotated[bool, Option("--open", help="Open the review page in a browser.")] = False,
    model: ModelOption = None,
    known: KnownOption = None,
    builtin: BuiltinOption = True,
    threshold: ThresholdOption = None,
) -> None:
    """Open the review page and the HTTP API."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise HatsumimiError("serve needs the web extra; in hatsumimi's source folder, run: pip install '.[web]'")
    import webbrowser

    from hatsumimi.web.access import Access
    from hatsumimi.web.app import create_app
    from hatsumimi.web.server import listen, server_for, url_of
    from hatsumimi.web.service import Service

    access, is_new = Access(host, token, allow_host or ()), not db.exists()
    for path in known or ():
        path.stat()  # Or a wrong path would show only when posts come.
    with listen(access.host, port) as listener:
        service = Service(db, model, known_files=known or (), builtin=builtin, threshold=threshold)
        if is_new:
            note(f"{db} did not exist, so it starts empty")
        service.model().tag("初耳です。")  # Compiles now, not in the first request.
        server = server_for(create_app(service, access))
        note(f"serving {db} at {url_of(listener)} (Ctrl-C stops)")
        if open_page:
            # Some browser commands return only when their window closes.
            Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
        service.stop_discovering()
