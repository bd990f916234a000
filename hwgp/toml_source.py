"""A TOML file that can say on which line a value stands, which `tomllib` does not."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hwgp.errors import InputError
from hwgp.files import read_text

_MAX_BYTES = 32 << 20  # tomllib reads about 2 MB a second. Longer tables belong in CSV.
_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'[^']*'|\S""")


class TomlSource:
    def __init__(self, path: Path) -> None:
        self.path, self._text = path, read_text(path, _MAX_BYTES)
        try:
            self.document = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            reason, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            last = self._text.rstrip().count("\n") + 1
            reason = f"this is not valid TOML: {reason[:1].lower()}{reason[1:]}."
            raise InputError(reason, path, int(line[1]) if line else last) from None

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Place the errors raised inside at a key, or at a key within it."""
        try:
            yield
        except InputError as error:
            raise error.at(self.path, self._text.count("\n", 0, self._find(*keys)) + 1) from None

    def item_lines(self, keys: tuple[str, ...], items: int) -> list[int]:
        """The line on which each item of an array begins."""
        start, path = self._find(*keys), r"\W+".join(map(re.escape, keys))
        starts = [m.start() for m in re.finditer(rf"\[\[\s*{path}\s*\]\]", self._text)]
        depth, expecting = 0, False
        for token in () if starts else _TOKEN.finditer(self._text, start):
            if len(starts) == items or (starts and not depth):
                break
            if token[0].startswith("#"):
                continue
            if expecting:
                starts.append(token.start())
            depth += (token[0] in "[{") - (token[0] in "]}")
            expecting = depth == 1 and token[0] in "[,"
        lines, line, previous = [], 1, 0
        for position in (starts + [max([start, *starts])] * items)[:items]:
            line += self._text.count("\n", previous, position)
            lines.append(line)
            previous = position
        return lines

    def _find(self, *keys: str) -> int:
        position = 0
        for depth, key in enumerate(keys):
            before = r"(?<![\w-])" if depth else r"(?m:^)[ \t\[]*"
            pattern = rf"""#.*|{before}(["']?{re.escape(key)}["']?)\s*[=.\]]"""
            found = (m for m in re.compile(pattern).finditer(self._text, position) if m[1])
            position = next((m.end(1) for m in found), position)
        return position
