"""The library: an SQLite file of the circuits found, and of the searches under way."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from platformdirs import user_data_path

from hwgp.circuit import file as circuit_file
from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import Document, Format, PathLike, digest
from hwgp.search import checkpoint
from hwgp.search.state import State
from hwgp.spec import file as spec_file
from hwgp.spec.traces import Traces
from hwgp.spec.words import spec_line
from hwgp.system.goal import Constraints, Goal
from hwgp.tools import log

T = TypeVar("T")

_APPLICATION, _VERSION = int.from_bytes(b"hwgp"), 1
_NAME, _SECONDS_TO_WAIT = "library.sqlite", 60
_SCHEMA = (
    """CREATE TABLE specs (key TEXT PRIMARY KEY, family TEXT NOT NULL, name TEXT NOT NULL,
        summary TEXT NOT NULL, constraints TEXT NOT NULL, document TEXT NOT NULL)""",
    "CREATE INDEX families ON specs (family)",
    """CREATE TABLE circuits (key TEXT NOT NULL, ballot INTEGER NOT NULL, digest TEXT NOT NULL,
        size INTEGER NOT NULL, luts INTEGER NOT NULL, registers INTEGER NOT NULL,
        depth INTEGER NOT NULL, document TEXT NOT NULL, UNIQUE (key, ballot, digest))""",
    """CREATE TABLE searches (key TEXT NOT NULL, ballot INTEGER NOT NULL, due INTEGER NOT NULL,
        document TEXT NOT NULL, PRIMARY KEY (key, ballot))""",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {_VERSION}",
)
_BEST_FIRST = "ORDER BY size, registers, depth, rowid"


class Entry(NamedTuple):
    key: str
    name: str
    summary: str
    constraints: dict[str, Any]
    circuits: int
    luts: int
    """Of the best."""


def located(given: PathLike | None = None) -> Path:
    """`given`, or else HWGP_LIBRARY, may name the file or its folder."""
    usual = user_data_path("hwgp", appauthor=False) / _NAME
    path = Path(given or os.environ.get("HWGP_LIBRARY") or usual)
    return path / _NAME if path.is_dir() else path


class Library:
    """A context manager. Each change is a transaction, so several processes may share it."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = located(path)

    def __enter__(self) -> Self:
        with self._guarded():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, _SECONDS_TO_WAIT, isolation_level=None)
        try:
            self._require_ours()
        except BaseException:
            self._database.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def best(self, goal: Goal) -> Circuit | None:
        """The smallest that passes a fresh check. One that does not stays, and is passed over."""
        query = f"SELECT document FROM circuits WHERE key = ? AND ballot = ? {_BEST_FIRST}"
        for (text,) in self._rows(query, goal.key, goal.ballot):
            with suppress(InputError):
                circuit = self._circuit(goal, text)
                if goal.is_met_by(circuit) and goal.allows(circuit):
                    if goal.is_isolated(circuit):
                        return circuit
                    continue
            log.warning(
                f"A circuit for {goal.name} in {self.path} fails its check, and is not used."
            )
        return None

    def forebear(self, goal: Goal) -> Circuit | None:
        """The best circuit for the latest version of a spec: one with its name and its ports."""
        query = """SELECT circuits.document FROM circuits JOIN specs USING (key)
            WHERE family = ? AND ballot = ? ORDER BY specs.rowid DESC, size LIMIT 1"""
        for (text,) in self._rows(query, goal.family, goal.ballot):
            with suppress(InputError):
                return self._circuit(goal, text)
        return None

    def add(self, goal: Goal, circuit: Circuit) -> bool:
        """Keep a circuit that has been checked. Returns whether it is new."""
        document = circuit_file.FORMAT.stamped(circuit_file.encode(circuit))
        wiring = digest({"logic": [circuit.luts, circuit.drivers, circuit.registers]})
        registers = len(circuit.registers)
        size = circuit.size + registers * isinstance(goal.spec, Traces)
        with self.transaction():
            if not self._rows("SELECT 1 FROM specs WHERE key = ?", goal.key):
                texts = map(json.dumps, (goal.constraints.chosen(), spec_file.encode(goal.spec)))
                head = goal.key, goal.family, goal.spec.name, spec_line(goal.spec)
                self._rows("INSERT INTO specs VALUES (?, ?, ?, ?, ?, ?)", *head, *texts)
            # A damaged twin is mended.
            query = """INSERT INTO circuits VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (key, ballot, digest) DO UPDATE SET document = excluded.document"""
            known = "SELECT 1 FROM circuits WHERE key = ? AND ballot = ? AND digest = ?"
            new = not self._rows(known, goal.key, goal.ballot, wiring)
            sizes = size, circuit.size, registers, circuit.depth
            self._rows(query, goal.key, goal.ballot, wiring, *sizes, json.dumps(document))
        return new

    def is_due(self, goal: Goal) -> bool:
        """Whether a search for it was cut short."""
        query = "SELECT 1 FROM searches WHERE key = ? AND ballot = ? AND due"
        return bool(self._rows(query, goal.key, goal.ballot))

    def search(self, goal: Goal) -> State | None:
        query = "SELECT document FROM searches WHERE key = ? AND ballot = ?"
        for (text,) in self._rows(query, goal.key, goal.ballot):
            with suppress(InputError):
                return self._decoded(checkpoint.FORMAT, text, checkpoint.decode)[0]
        return None

    def keep_search(self, goal: Goal, state: State, due: bool) -> None:
        text = json.dumps(
            checkpoint.FORMAT.stamped(checkpoint.encode(state, goal.key)), default=int
        )
        self._rows("REPLACE INTO searches VALUES (?, ?, ?, ?)", goal.key, goal.ballot, due, text)

    def entries(self, names: tuple[str, ...] = ()) -> list[Entry]:
        """All, or those with one of the names or with a key that begins so."""
        query = """SELECT key, name, summary, constraints, COUNT(*), MIN(luts)
            FROM specs JOIN circuits USING (key) GROUP BY key ORDER BY name, specs.rowid"""
        with self._guarded():
            rows = map(Entry._make, self._rows(query))
            every = [row._replace(constraints=json.loads(str(row.constraints))) for row in rows]
        chosen = []
        for name in names:
            found = [one for one in every if one.name == name]
            found = found or [one for one in every if len(name) > 3 and one.key.startswith(name)]
            if not found:
                raise InputError(f"there is no entry {name!r}. See hwgp library list.", self.path)
            chosen += [one for one in found if one not in chosen]
        return chosen if names else every

    def contents(self, entry: Entry) -> tuple[Goal, list[tuple[int, Circuit]]]:
        """Its goal, and each circuit with its ballot, the best first. They are not checked."""
        ((text,),) = self._rows("SELECT document FROM specs WHERE key = ?", entry.key)
        spec = self._decoded(spec_file.FORMAT, text, spec_file.decode)
        query = f"SELECT ballot, document FROM circuits WHERE key = ? {_BEST_FIRST}"
        goal = Goal(spec, Constraints(**entry.constraints))
        circuits = []
        for ballot, text in self._rows(query, entry.key):
            try:
                circuits.append((ballot, self._circuit(goal, text)))
            except InputError:
                log.warning(f"A circuit for {goal.name} in {self.path} is damaged, and left out.")
        return goal, circuits

    def remove(self, entry: Entry) -> None:
        with self.transaction():
            for table in ("specs", "circuits", "searches"):
                self._rows(f"DELETE FROM {table} WHERE key = ?", entry.key)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._database.in_transaction:
            yield
            return
        with self._guarded(), self._database:
            self._rows("BEGIN IMMEDIATE")
            yield

    def _require_ours(self) -> None:
        tables = "SELECT 1 FROM sqlite_master"
        if not self._rows(tables):
            with self.transaction():
                for statement in () if self._rows(tables) else _SCHEMA:
                    self._rows(statement)
        if self._rows("PRAGMA application_id") != [(_APPLICATION,)]:
            raise InputError(
                "this is not an hwgp library. Name another in HWGP_LIBRARY.", self.path
            )
        ((version,),) = self._rows("PRAGMA user_version")
        if version > _VERSION:
            raise InputError(
                f"this library has version {version}, and this hwgp reads up to {_VERSION}. "
                "Upgrade hwgp.",
                self.path,
            )

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._database.execute(query, values).fetchall()

    def _circuit(self, goal: Goal, text: str) -> Circuit:
        return goal.dressed(self._decoded(circuit_file.FORMAT, text, circuit_file.decode))

    def _decoded(self, kind: Format, text: str, decode: Callable[[Document], T]) -> T:
        with self._guarded():
            document = json.loads(text)
        return kind.decode(self.path, document, decode)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            reason = f"this library cannot be used: {error}. HWGP_LIBRARY names another."
            raise InputError(reason, self.path) from None
        except (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError) as error:
            reason = f"this library is damaged ({error}). Move it aside, and hwgp starts a new one."
            raise InputError(reason, self.path) from None
