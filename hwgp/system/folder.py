"""A system's folder. `make` rewrites its own files there, and never one that has been edited."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from filelock import FileLock

from hwgp.circuit import file as circuit_file
from hwgp.errors import InputError
from hwgp.export.verilog_names import file_stem
from hwgp.files import Format, dumps, unused_path, write_text
from hwgp.search.folder import LOCK, RESULT, SPEC, SYSTEM_RESULT, require_unused
from hwgp.spec import file as spec_file
from hwgp.system import unlisted
from hwgp.system.assembly import Assembly
from hwgp.system.composition import Composition
from hwgp.system.goal import Goal
from hwgp.system.outcome import Made

_MANIFEST = ".made"
_FILES = Format("manifest", 1)


def require_fit(folder: Path, inputs: Collection[Path]) -> None:
    """`inputs` are the files and folders of fixed circuits."""
    for path in inputs:
        if folder.resolve() in (path, path.parent):
            raise InputError("this folder holds one of the parts. Choose another with -o.", folder)
    if not (folder / _MANIFEST).exists():
        require_unused(folder)


def publish(made: Made, assembly: Assembly | None, folder: Path) -> None:
    """A system that is not met leaves only its result, so that no old circuit passes for it."""
    texts = _products(made, assembly) if made.met and assembly else {}
    texts[RESULT] = dumps(SYSTEM_RESULT.stamped(made.summary()))
    digests = {name: _digest(text.encode()) for name, text in texts.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        require_fit(folder, ())  # A run may have taken it meanwhile.
        manifest, known = folder / _MANIFEST, dict[str, list[str]]()
        if manifest.exists():
            known = _FILES.read(manifest, lambda document: dict(document["files"]))
        present = {
            path.name: _digest(path.read_bytes())
            for path in folder.iterdir()
            if path.name in known or path.name in texts
        }
        if present == digests:
            return
        ours = {n: one for n, one in present.items() if one in (*known.get(n, ()), digests.get(n))}
        # Both the old and the new count as unedited, in case this is cut short.
        files = {n: [d[n] for d in (ours, digests) if n in d] for n in ours | digests}
        _FILES.write(manifest, {"files": files})
        (folder / "report.html").unlink(missing_ok=True)
        for name in present:
            if name not in ours:
                (folder / name).rename(unused_path(folder, f"{name}.edited"))
            elif name not in texts:
                (folder / name).unlink()
        for name, text in texts.items():
            if ours.get(name) != digests[name]:
                write_text(folder / name, text)


def _products(made: Made, assembly: Assembly) -> dict[str, str]:
    assert made.circuit
    root = assembly.root
    texts = {
        circuit_file.FILE_NAME: dumps(
            circuit_file.FORMAT.stamped(circuit_file.encode(made.circuit))
        ),
        f"{file_stem(made.circuit)}.v": made.verilog,
    }
    if isinstance(root, Goal | Composition) and root.spec:
        own = root.table if isinstance(root, Goal) else None
        texts[SPEC] = dumps(spec_file.encode(own or root.spec))
    if assembly.tables:
        texts[unlisted.FILE_NAME] = dumps(unlisted.encode(assembly.probed, assembly.tables))
    return texts


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
