"""The messages between a worker and a host. Each is a 4-byte length and that many bytes.

The worker first sends its orders as JSON. Each later message is the size of any new seeds
(4 bytes), the seeds, and a request (see referee.py). A reply is OK and its content, or BROKEN
and a mishap as JSON. A host's replies are never unpickled, and never believed.
"""

import json
import struct
from typing import Any

from mk_tourney.harness.play.mishaps import MAX_MESSAGE, MAX_TRACEBACK, Breakdown, Mishap

LENGTH = struct.Struct("<I")
OK, BROKEN = b"=", b"!"
WHAT_CHANGED = b"?"  # in place of a request: asks for the JSON of `LastingValues.changed`
FORGET = b"-"  # likewise: the batch is over, so its instances can go
# JSON spells a character in at most 12 bytes.
MAX_MISHAP_BYTES = 12 * (MAX_MESSAGE + MAX_TRACEBACK) + 100


def frame(content: bytes) -> bytes:
    return LENGTH.pack(len(content)) + content


def garbled(how: str) -> Breakdown:
    return Breakdown(Mishap("protocol", f"it wrote to the harness's own pipe: {how}"))


def read_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise garbled("its reply is malformed") from None


def read_mishap(claimed: object, kinds: tuple[str, ...]) -> Mishap:
    match claimed:
        case [str(kind), str(message), str(traceback)] if kind in kinds:
            return Mishap(kind, clean(message, MAX_MESSAGE), clean(traceback, MAX_TRACEBACK))
    raise garbled("its reply is malformed")


def clean(text: str, longest: int) -> str:
    """Return a bot's text cut short, and free of the lone surrogates that no file can hold."""
    return text[:longest].encode(errors="replace").decode()
