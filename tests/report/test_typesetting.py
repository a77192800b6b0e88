import shutil

import pytest

from derive.report.notes import TypesettingError, compile_pdf


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_a_failure_is_not_remembered_once_its_cause_is_gone(tmp_path, monkeypatch):
    source = tmp_path / "book.tex"
    source.write_text(r"\documentclass{article}\usepackage{later}\begin{document}Text\end{document}")
    for folder, package in (("broken", r"\undefined"), ("mended", "")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "later.sty").write_text(package)
    monkeypatch.setenv("TEXINPUTS", f"{tmp_path / 'broken'}:")
    with pytest.raises(TypesettingError):
        compile_pdf(source)
    monkeypatch.setenv("TEXINPUTS", f"{tmp_path / 'mended'}:")
    assert compile_pdf(source).read_bytes().startswith(b"%PDF")
