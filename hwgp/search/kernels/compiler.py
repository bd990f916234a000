"""How kernels are compiled and cached."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic, register_jitable

from hwgp.circuit import vector  # Kernels borrow its encoding of cells.

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts, which cost an atomic per call.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# To int64. Every narrower type or literal that reached a step would have it compiled once more.
wide = cast(Callable[[Any], int], np.int64)


@cache
def _fingerprint() -> str:
    paths = [*sorted(Path(__file__).parent.rglob("*.py")), Path(vector.__file__)]
    sources = b"".join(path.read_bytes() for path in paths)
    return hashlib.sha256(sources + repr(os.environ.get("NUMBA_BOUNDSCHECK")).encode()).hexdigest()[
        :12
    ]


def kernel(function: F) -> F:
    """An entry point: called from Python, free of the GIL, and cached on disk."""
    # The name keys numba's cache, which by itself misses edits to callees in other files.
    function.__qualname__ += f"_{_fingerprint()}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # With no writable folder, compile on every run.
        compiled.enable_caching()
    return cast(F, compiled)


def step(function: F) -> F:
    """A part of a kernel, compiled once when a kernel needs it. Python cannot call it."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def inline(function: F) -> F:
    """A step too short to pay for a call. In Python it stays a plain function."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def spliced(function: F) -> F:
    """A step that strings large ones together. Compiled apart, it would optimise them once more."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation written in LLVM. `definition` gives its signature and its code generator."""
    return intrinsic(definition)


@contextlib.contextmanager
def watching_compiler(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once, if a kernel is compiled inside rather than loaded from the cache."""
    pending = [announce]

    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
