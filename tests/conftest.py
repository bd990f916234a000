import compileall

import pytest
from hypothesis import settings

import hwgp
from hwgp.tools import work_folder, yosys

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def read(tmp_path):
    """Save text under a file name, and load it as a spec."""

    def read(name, text, **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return hwgp.load_spec(path, **options)

    return read


def pytest_sessionstart(session):
    """Compile once what hundreds of processes load. No test should see Yosys's notice of it."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(hwgp.__path__[0], quiet=2)
        with work_folder() as folder:
            yosys("", folder)


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    monkeypatch.setenv("HWGP_LIBRARY", str(tmp_path / "library.sqlite"))
