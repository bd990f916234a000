"""The run folder. One run at a time holds it, and every file in it is replaced atomically."""

import csv
import io
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from filelock import FileLock, Timeout

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.derivation import PROOF, save_derivation
from hwgp.circuit.file import FILE_NAME, load_circuit, save_circuit
from hwgp.circuit.vector import is_vector
from hwgp.circuit.vector_file import to_vector
from hwgp.errors import InputError
from hwgp.export.equations import explain
from hwgp.export.verilog import to_verilog
from hwgp.export.verilog_names import file_stem, portable
from hwgp.files import Format, is_draft, unused_path, write_text
from hwgp.search import checkpoint
from hwgp.search.result import Result
from hwgp.search.state import Event, Improvement, State
from hwgp.search.subject import subject_of
from hwgp.spec import file as spec_file
from hwgp.spec.kinds import Spec

SPEC, START, CHECKPOINT, LOCK = "spec.json", "start.json", "checkpoint.json", ".lock"
RESULT = "result.json"
_RESULT, SYSTEM_RESULT = Format("result", 1), Format("system", 1)


def default_folder(spec: Spec) -> Path:
    return unused_path(Path("runs"), portable(spec.name))


def require_unused(folder: Path, advice: str = "Choose") -> None:
    """It may hold only what a run leaves that is killed before it saves anything."""
    if folder.is_file():
        raise InputError("cannot be a run folder: it is a file.", folder)
    if folder.exists() and any(p.name != LOCK and not is_draft(p) for p in folder.iterdir()):
        raise InputError(f"this folder is in use. {advice} another with -o.", folder)


def best_circuit(path: Path) -> Circuit:
    """A stored circuit, or the best in a run's checkpoint if the run wrote none."""
    if (path / CHECKPOINT).exists() and not (path / FILE_NAME).exists():
        state, _ = checkpoint.load(path / CHECKPOINT)
        if state.front and state.patchwork.steps:
            return state.patched()
        if state.front:
            spec = spec_file.read_stored(path / SPEC)
            return subject_of(spec, state.settings, state.model).realise(state.best)
    return load_circuit(path)


class RunFolder:
    """A context manager. If a new run is refused before it has a circuit, it leaves nothing."""

    def __init__(self, path: Path, fingerprint: str = "", resume: bool = False) -> None:
        self.path, self._resume = path, resume
        self._fingerprint = fingerprint
        self._lock = FileLock(path / LOCK, timeout=0)
        self._worth_keeping = resume

    def __enter__(self) -> Self:
        try:
            self._made = [path for path in (self.path, *self.path.parents) if not path.exists()]
            self._require_fit()
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._require_fit()  # Another run may have come and gone meanwhile.
        except Timeout:
            raise InputError("another run is using this folder.", self.path) from None
        except OSError as error:
            raise InputError(f"cannot be a run folder: {error.strerror}.", self.path) from None
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        refused = isinstance(error, InputError) and not self._worth_keeping
        for name in (CHECKPOINT, SPEC, START) if refused else ():
            (self.path / name).unlink(missing_ok=True)
        self._lock.release()
        if refused:
            with suppress(OSError):
                (self.path / LOCK).unlink(missing_ok=True)
                for folder in self._made:
                    folder.rmdir()

    def _require_fit(self) -> None:
        has_run = (self.path / CHECKPOINT).exists()
        if self._resume and not has_run:
            raise InputError("there is no run to resume here.", self.path)
        if not self._resume:
            advice = "Pass --resume to go on with its run, or choose" if has_run else "Choose"
            require_unused(self.path, advice)

    def resumed(self) -> State:
        state, fingerprint = checkpoint.load(self.path / CHECKPOINT)
        if fingerprint != self._fingerprint:
            raise InputError(
                "the spec, or its error bound, is not the one that this run began with. That is "
                f"{self.path / SPEC}. To build on its circuit, "
                f"start a new run with --from {self.path}.",
                self.path,
            )
        return state

    def begin(self, state: State, spec: Spec) -> None:
        self.save(state)
        if not (self.path / SPEC).exists():
            spec_file.store(spec, self.path / SPEC)
        if state.settings.start:
            save_circuit(state.settings.start, self.path / START)

    def save(self, state: State) -> None:
        checkpoint.save(state, self._fingerprint, self.path / CHECKPOINT)
        self._worth_keeping |= bool(state.front)

    def _rescue_edits(self) -> None:
        """A resume writes the exports anew, so one that the user has changed is moved aside."""
        if (self.path / FILE_NAME).exists():
            for name, text in _exports(load_circuit(self.path)).items():
                path = self.path / name
                if path.exists() and path.read_bytes() != text.encode():
                    path.rename(unused_path(self.path, f"{name}.edited"))

    def publish_circuit(self, circuit: Circuit) -> None:
        self._rescue_edits()
        if circuit.derivation:
            save_derivation(circuit.derivation, self.path / PROOF)
        save_circuit(circuit, self.path / FILE_NAME)
        for name, text in _exports(circuit).items():
            write_text(self.path / name, text)

    def publish(self, result: Result) -> None:
        """A circuit that misses the spec stays in the checkpoint, so none takes it for good."""
        if result.met:
            self.publish_circuit(result.circuit)
        front = {
            self.path / "front" / f"depth-{other.depth}.json": other
            for other in result.front
            if result.settings.allows(other) and not (result.settings.cellular or other.derivation)
        }
        for path, other in front.items():
            path.parent.mkdir(exist_ok=True)
            save_circuit(other, path)
        if not result.interrupted:
            for beaten in set(self.path.glob("front/depth-*.json")) - front.keys():
                beaten.unlink()
        write_text(self.path / "history.csv", _history(result))
        _RESULT.write(self.path / RESULT, result.summary())


def _exports(circuit: Circuit) -> dict[str, str]:
    name = file_stem(circuit)
    texts = {f"{name}.v": to_verilog(circuit), "equations.txt": explain(circuit)}
    return texts | ({f"{name}.vector": to_vector(circuit)} if is_vector(circuit) else {})


def _history(result: Result) -> str:
    """A row for each improvement and each event, in order of time."""
    text = io.StringIO()
    columns = dict.fromkeys([*Improvement._fields, *Event._fields])
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    rows: list[Event | Improvement] = [*result.events, *result.history]
    writer.writerows(row._asdict() for row in sorted(rows, key=lambda row: row.epoch))
    return text.getvalue()
