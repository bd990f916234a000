"""The host's end of the link."""

import errno
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol, TypeVar, cast

from hwgp.errors import InputError, OutageError
from hwgp.hardware.link import protocol
from hwgp.hardware.link.protocol import END, HEADER, MOST_WORDS, Kind, Status
from hwgp.tools import from_extra

T = TypeVar("T")

_SECONDS_TO_ANSWER = 1.0
_TRIES, _MOST_STALE = 3, 3
_BUILD = {
    Kind.CIRCUIT: "hwgp build CIRCUIT --board NAME --serial --program",
    Kind.ACCELERATOR: "hwgp accelerator program --board NAME",
}


def advice(kind: Kind) -> str:
    return f"Load the right bitstream: {_BUILD[kind]}"


class SerialPort(Protocol):
    """As much of pyserial's as the link needs."""

    def write(self, data: bytes, /) -> object: ...
    def read_until(self, expected: bytes, size: int, /) -> bytes: ...
    def reset_input_buffer(self) -> None: ...
    def close(self) -> None: ...


class DamagedFrameError(OutageError):
    """A request or its reply was damaged or lost. The request may have been carried out."""


def open_port(name: str) -> SerialPort:
    serial = from_extra("board", "serial")
    wait = {"timeout": _SECONDS_TO_ANSWER, "write_timeout": _SECONDS_TO_ANSWER}
    try:
        port = serial.Serial(name, protocol.BAUD, exclusive=True, **wait)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name or 'the port'} {_why_closed(getattr(error, 'errno', None))}"
        ) from None
    with suppress(AttributeError, NotImplementedError, ValueError):
        port.set_low_latency_mode(True)  # Or an FTDI chip holds each short reply for 16 ms.
    return cast(SerialPort, port)


def _why_closed(number: int | None) -> str:
    if number == errno.EACCES:
        return (
            "is closed to you. Join its group (on Debian or Ubuntu: sudo adduser $USER dialout), "
            "and log in again."
        )
    if number in (errno.EAGAIN, errno.EBUSY):
        return "is in use. Close the other program that has it open."
    ports = from_extra("board", "serial.tools.list_ports").comports()
    names = ", ".join(sorted(port.device for port in ports if port.vid))
    hint = f"Those on USB are {names}." if names else "There is none on USB: plug the board in."
    return f"is not a serial port that can be opened. {hint}"


class Link:
    """Reads and writes words of gateware of one `kind`. `details` is what that says of itself."""

    def __init__(self, port: SerialPort, name: str, kind: Kind) -> None:
        self._port, self.name = port, name
        try:
            self.details = self._greet(kind)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._port.close()

    def read(self, address: int, count: int) -> list[int]:
        return [
            word
            for start in range(0, count, MOST_WORDS)
            for word in self._request(address + start, min(count - start, MOST_WORDS), read=True)
        ]

    def write(self, address: int, words: Sequence[int]) -> None:
        for start in range(0, len(words), MOST_WORDS):
            part = words[start : start + MOST_WORDS]
            self._request(address + start, len(part), part)

    def swap(self, address: int, words: Sequence[int]) -> list[int]:
        """Write each word, and read its address back before the next. One frame's worth."""
        return self._request(address, len(words), words, read=True)

    def retried(self, job: Callable[[], T]) -> T:
        """A damaged request may have been carried out, so `job` must begin anew each time."""
        for _ in range(_TRIES - 1):
            try:
                return job()
            except DamagedFrameError:
                if not self._identity():
                    raise
        return job()

    def _identity(self) -> bytes:
        """The first try also ends any frame that was cut short."""
        for _ in range(_TRIES):
            with suppress(DamagedFrameError):
                words = self.read(0, protocol.IDENTITY.size // 4)
                return struct.pack(f"<{len(words)}I", *words)
        return b""

    def _greet(self, kind: Kind) -> bytes:
        identity, fix = self._identity(), advice(kind)
        if not identity.startswith(protocol.MAGIC):
            raise OutageError(f"no hwgp gateware answers on {self.name}. Check the port. {fix}")
        _, version, found, details = protocol.IDENTITY.unpack(identity)
        if version != protocol.VERSION:
            raise OutageError(
                f"the bitstream on {self.name} speaks version {version} of the protocol, and this "
                f"hwgp version {protocol.VERSION}. {fix}"
            )
        if found != kind:
            other = "a circuit" if found == Kind.CIRCUIT else "the accelerator"
            raise OutageError(f"the board on {self.name} holds {other}. {fix}")
        return bytes(details)

    def _request(
        self, address: int, count: int, words: Sequence[int] = (), read: bool = False
    ) -> list[int]:
        header = HEADER.const(
            {"address": address, "count": count, "write": bool(words), "read": read}
        )
        body = struct.pack(f"<{1 + len(words)}I", header.as_bits(), *words)
        layout = struct.Struct(f"<B{count * read}I")
        try:
            self._port.reset_input_buffer()
            self._port.write(protocol.frame(body))
            framed = self._port.read_until(bytes([END]), 2 * layout.size + 5)
        except Exception as error:  # pyserial lets each system's own errors through.
            raise OutageError(f"the board on {self.name} is gone. Plug it in again.") from error
        reply = protocol.unframe(framed)
        if reply and len(reply) == layout.size and reply[0] == Status.DONE:
            return list(layout.unpack(reply)[1:])
        # A split or late frame has further replies, which would pass for those of later requests.
        with suppress(Exception):
            for _ in range(_MOST_STALE):
                if not self._port.read_until(bytes([END]), protocol.BUFFER_BYTES):
                    break
        fault = "a frame was damaged on its way" if framed else "no answer came"
        raise DamagedFrameError(
            f"{fault} on {self.name}. Check the cable, and that no other program uses the port."
        )
