"""The examples of the page about scenes."""

import re
from pathlib import Path

import libfdtd as fd

PAGE = Path(__file__).resolve().parents[2] / "docs" / "python-scenes.md"


def test_the_examples_run_in_their_order(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)), {})
    assert len(re.findall(r"\de-0[67]", capsys.readouterr().out)) == 2 * 7
    assert fd.load("pair.ini")["rod1"].center[1] == 500 * fd.nm
