"""LaTeX to PDF, through latexmk."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from derive.report.saving import save

_SECONDS = 600
_ADVICE = (
    "install TeX Live (Debian and Ubuntu: `apt install latexmk texlive-latex-extra lmodern`; macOS: MacTeX; "
    "Windows: MiKTeX), or upload the .tex files to an online editor"
)


class TypesettingError(RuntimeError):
    """TeX is missing, or could not typeset a file."""


def compile_pdf(source: Path) -> Path:
    """The PDF is put beside the source, and TeX's working files in `.tex-work` there."""
    latexmk = shutil.which("latexmk")
    if latexmk is None:
        raise TypesettingError(f"the LaTeX is written, but a PDF needs latexmk: {_ADVICE}")
    work = source.parent / ".tex-work"
    options = ["-pdf", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error", f"-outdir={work.name}"]
    # After a failure or Ctrl-C, latexmk would repeat the old error, or trip over half-written files, unless it cleans.
    unfinished = work / f"{source.stem}.unfinished"
    if unfinished.exists():
        options.append("-gg")
    work.mkdir(exist_ok=True)
    unfinished.touch()
    try:
        run = subprocess.run(
            [latexmk, *options, source.name],
            cwd=source.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TypesettingError(f"TeX did not finish {source} in {_SECONDS} seconds") from None
    if run.returncode:
        raise TypesettingError(f"TeX could not typeset {source}: {_first_error(work / f'{source.stem}.log')}")
    unfinished.unlink()
    pdf = source.with_suffix(".pdf")
    save(pdf, (work / pdf.name).read_bytes())
    return pdf


def _first_error(log: Path) -> str:
    text = log.read_text("utf-8", "replace") if log.is_file() else ""
    error = re.search(r"^(?:\S+:\d+:|!) .*", text, re.MULTILINE)
    if error is None:
        return f"latexmk failed before TeX reported anything; {_ADVICE}"
    return f"{error[0]} ({_ADVICE if '.sty' in error[0] else f'see {log}'})"
