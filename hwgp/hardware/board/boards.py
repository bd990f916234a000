"""The boards. Any iCE40 or ECP5 board of amaranth-boards can be added here."""

from typing import Any, NamedTuple

from hwgp.errors import InputError
from hwgp.tools import from_extra


class Board(NamedTuple):
    platform: str
    """Its module and class in amaranth-boards."""
    family: str
    programmer: tuple[str, ...]
    lanes: int
    words: int
    megahertz: float
    """With `lanes` and `words`, the accelerator that fits."""
    attached: str | None = None
    """The platform's list of further buttons and LEDs."""
    shared: tuple[str, ...] = ()
    """Header pins that other chips of the board use too. No port goes there by default."""

    def new_platform(self) -> Any:
        """A platform serves one build."""
        module, name = self.platform.split(":")
        platform = getattr(from_extra("board", f"amaranth_boards.{module}"), name)()
        if self.attached:
            platform.add_resources(getattr(platform, self.attached))
        return platform


_LOADER = "openFPGALoader", "-b", "ulx3s", "-m"
_ESP32_AND_ADC = tuple(f"gpio0.{pair}{side}" for pair in range(11, 18) for side in "+-")

BOARDS = {
    "icebreaker": Board(
        "icebreaker:ICEBreakerPlatform", "ice40", ("iceprog",), 2, 1 << 14, 51, "break_off_pmod"
    ),
    "ulx3s-25f": Board(
        "ulx3s:ULX3S_25F_Platform", "ecp5", _LOADER, 7, 1024, 100, shared=_ESP32_AND_ADC
    ),
    "ulx3s-85f": Board(
        "ulx3s:ULX3S_85F_Platform", "ecp5", _LOADER, 20, 2048, 81.25, shared=_ESP32_AND_ADC
    ),
}


def board_named(name: str) -> Board:
    if name not in BOARDS:
        raise InputError(f"the boards are {', '.join(BOARDS)}, not {name!r}.")
    return BOARDS[name]
