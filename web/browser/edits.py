"""The forms that add a row to the corrections file, or take one out."""

import re
import threading
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import abort, redirect, request
from werkzeug.wrappers import Response

from ...knowledge.corrections import COLUMNS, Correction
from ...knowledge.corrections.table import as_correction
from ...pipeline.running.correcting import add_correction, remove_correction
from ...store.lock import FolderBusy
from ...text.errors import UsageError
from .access import Access
from .following import Follower

_EDITING = threading.Lock()
_OWN_PATH = re.compile(r"/(?![/\\])[\w/]*")


def edit(folder: Follower, access: Access) -> Response:
    """It answers once the pages show the change."""
    if not access.may_edit:
        abort(403, "This server was started with --read-only.")
    undone = request.form.get("undo")
    row = None if undone else _row()
    try:
        with _EDITING:
            if row:
                add_correction(folder.storage, folder.root, row)
            else:
                remove_correction(folder.storage, folder.root, undone or "")
            folder.catch_up()
    except FolderBusy:
        abort(409, "A run is writing to the folder, so nothing was changed. Try again after it.")
    except UsageError as error:
        abort(400, f"Nothing was changed: {error}")
    back = urlsplit(request.form.get("back", ""))
    kept = [pair for pair in parse_qsl(back.query, True) if pair[0] not in ("saved", "undone")]
    path = back.path if _OWN_PATH.fullmatch(back.path) else "/edits"
    notice = ("saved", row.key) if row else ("undone", "1")
    return redirect(f"{path}?{urlencode([*kept, notice])}", 303)


def _row() -> Correction:
    try:
        return as_correction({name: request.form.get(name) for name in COLUMNS}) or abort(400)
    except ValueError as fault:
        abort(400, f"Nothing was changed: {fault}")
