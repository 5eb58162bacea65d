"""Answers that a browser saves as a file."""

import re

from fastapi import Response


def attachment(stem: str, suffix: str, text: str) -> Response:
    """Only letters and digits of the stem reach the header, since it may be a user's text."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", stem).strip("-").lower() or "game"
    headers = {"content-disposition": f'attachment; filename="{name}{suffix}"'}
    return Response(text.encode(errors="replace"), media_type="text/plain", headers=headers)
