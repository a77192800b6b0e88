from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
EXPECTED = {
    "verify_algebra": [r"\text{proved}", "**refuted**", r"\lambda_* := "],
    "produce_notes": ["**Theorem 1.B**", r"\begin{align*}", "**Assumed**"],
    "check_homework": ["**refuted**", "homework.md:3"],
}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebook_runs_and_shows_its_verdicts(path, tmp_path):
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "\n".join(each.get("text", "") + each.get("data", {}).get("text/markdown", "") for each in outputs)
    assert [text for text in EXPECTED[path.stem] if text not in shown] == []
    assert r"\text{unknown}" not in shown
    assert r"\text{tested}" not in shown
