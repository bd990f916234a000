"""The files of a design, copied for Yosys under plain names, and its messages traced back."""

import re
from pathlib import Path

from hwgp.errors import InputError
from hwgp.files import read_bytes

_MENTION = re.compile(
    r'''(?s://[^\n]*|/\*.*?\*/)|(`include\s*|\$readmem[bh]\s*\(\s*)"([^"\n]+)"|"(?:\\.|[^"\n])*"'''
)
_PLACE = re.compile(r"\b(source\d+):(\d+)[\d.-]*")


class Sources:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.port_order: list[str] = []
        self.texts: dict[str, str] = {}
        self._paths: dict[str, Path] = {}

    def add(self, name: str, text: str) -> None:
        self.texts[name] = text

    def add_verilog(self, path: Path) -> str:
        """Add a file, with those that it includes or reads. Returns its name for Yosys."""
        for name, known in self._paths.items():
            if known.resolve() == path.resolve():
                return name
        name = f"source{len(self._paths)}"
        self._paths[name] = path

        def renamed(mention: re.Match[str]) -> str:
            folders = (path.parent, self.path.parent, Path()) if mention[1] else ()
            found = next((f / mention[2] for f in folders if (f / mention[2]).is_file()), None)
            return f'{mention[1]}"{self.add_verilog(found)}"' if found else mention[0]

        # Only comments can hold what is not ASCII, so their encoding does not matter.
        text = read_bytes(path).decode("utf-8-sig", "replace")
        if "\0" in text:
            raise InputError("this is not UTF-8 text. Save the file as UTF-8.", path)
        self.add(name, _MENTION.sub(renamed, re.sub(r"\r\n?", "\n", text)) + "\n")
        return name

    def write(self, folder: Path) -> None:
        for name, text in self.texts.items():
            (folder / name).write_text(text, "utf-8")

    def error(self, reason: str, place: str) -> InputError:
        """`place` is text from Yosys that may name a file and a line."""
        for found in _PLACE.finditer(place):
            if found[1] in self._paths:
                return InputError(reason, self._paths[found[1]], int(found[2]))
        return InputError(reason, self.path)

    def placed(self, message: str, tool: str = "Yosys") -> InputError:
        reason = re.sub(r"`\\?(.*?)'", r"\1", message.rpartition("ERROR: ")[2]).rstrip(".!")
        reason = re.sub(r"source\d+", lambda m: self._paths.get(m[0], Path(m[0])).name, reason)
        plain = "syntax error" in reason and self.path.suffix.lower() == ".v"
        advice = " SystemVerilog needs the suffix .sv." * plain
        return self.error(f"{tool} cannot read this: {reason}.{advice}", message)
