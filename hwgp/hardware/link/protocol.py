"""What both ends of the link agree on. docs/protocol.md describes it."""

from binascii import crc_hqx
from enum import IntEnum
from struct import Struct

from amaranth.lib import data

VERSION = 1
BAUD = 1_000_000

END, ESCAPE, ESCAPED_END, ESCAPED_ESCAPE = 0xC0, 0xDB, 0xDC, 0xDD  # SLIP, RFC 1055.
BUFFER_BYTES = 512
MOST_WORDS = 120  # In a frame. It fits the buffer, and is a multiple of 8.

MAGIC = b"HWGP"
IDENTITY = Struct("<4sBBxx24s")  # At address 0: the magic, version, kind, and the kind's details.
DEVICE = 0x100  # The first address of the gateware behind the link.

HEADER = data.StructLayout({"address": 16, "count": 8, "write": 1, "read": 1, "_": 6})


class Kind(IntEnum):
    CIRCUIT = 1
    ACCELERATOR = 2


class Status(IntEnum):
    DONE = 0
    DAMAGED = 1


def frame(body: bytes) -> bytes:
    body += crc_hqx(body, 0xFFFF).to_bytes(2)
    for plain, escaped in ((ESCAPE, ESCAPED_ESCAPE), (END, ESCAPED_END)):
        body = body.replace(bytes([plain]), bytes([ESCAPE, escaped]))
    return body + bytes([END])


def unframe(framed: bytes) -> bytes | None:
    """The body, or None if the frame is damaged."""
    body = framed.removesuffix(bytes([END]))
    for plain, escaped in ((END, ESCAPED_END), (ESCAPE, ESCAPED_ESCAPE)):
        body = body.replace(bytes([ESCAPE, escaped]), bytes([plain]))
    return body[:-2] if frame(body[:-2]) == framed else None
