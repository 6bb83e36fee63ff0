"""The pages about scenarios say what the program does."""

import re
import struct
import subprocess
import zlib
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_reference_page_is_current(program):
    writer = program.parent / "tests" / "write-reference"
    page = subprocess.run([writer], capture_output=True, check=True).stdout
    assert page == (DOCS / "reference.md").read_bytes(), "run `make reference`"


def test_the_python_classes_are_current(program):
    writer = program.parent / "tests" / "write-sections"
    module = subprocess.run([writer], capture_output=True, check=True).stdout
    assert module == (DOCS.parent / "python/libfdtd/sections.py").read_bytes(), (
        "run `make reference`"
    )


def test_the_first_example_is_clean(fdtd):
    example = re.search(r"```ini\n(.*?)```", (DOCS / "scenario.md").read_text(), re.DOTALL)[1]
    assert "warning" not in fdtd(example, "--check").stderr


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def test_files_past_the_stated_limits_are_refused(fdtd, tmp_path):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 20000, 20000, 8, 0, 0, 0, 0))
    (tmp_path / "plan.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b""))
    (tmp_path / "rim.csv").write_text("1,2\n" * 1_100_000)
    scenario = """
        [domain]
        size = 1, 1 m
        [shape plan]
        type = image
        file = plan.png
        size = 1, 1 m
        material = pec
        [shape rim]
        type = polygon
        file = rim.csv
        unit = m
        material = pec
    """
    run = fdtd(scenario, status=2)
    assert re.search(r":6: error: .*20000 x 20000 pixels pass the limit", run.stderr)
    assert re.search(r":11: error: .*more rows than the limit", run.stderr)
    assert not run.folder.exists()
