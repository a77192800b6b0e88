import zipfile

import pytest

from derive.grading import GradingError, collect, submissions


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def collected(tmp_path, files, **options):
    found = collect(zipped(tmp_path / "class.zip", files), tmp_path / "staging", **options)
    return {each.student.key: each for each in found}


def documents(submission):
    return [path.relative_to(submission.folder).as_posix() for path in submission.documents]


def test_files_and_folders_in_a_zip_of_a_folder(tmp_path):
    names = ["hw/ada.tex", "hw/ada.pdf", "hw/bo/main.tex", "hw/bo/more.md", "hw/.DS_Store", "__MACOSX/hw/._ada.tex"]
    found = collected(tmp_path, dict.fromkeys(names, "text"))
    assert {key: documents(each) for key, each in found.items()} == {"ada": ["ada.tex"], "bo": ["main.tex", "more.md"]}
    assert found["ada"].path == "ada.tex"


def test_a_canvas_download(tmp_path):
    names = ["doejo_LATE_11_901_hw.tex", "doejo_LATE_11_902_my_macros.tex", "doejo_12_903_hw.md", "roeal_13_text.html"]
    found = collected(tmp_path, dict.fromkeys(names, "text"))
    assert list(found) == ["doejo_11", "doejo_12", "roeal_13"]
    assert documents(found["doejo_11"]) == ["hw.tex", "my_macros.tex"]
    assert [each.late for each in found.values()] == [True, False, False]
    assert found["roeal_13"].unread


def test_a_moodle_download(tmp_path):
    names = ["Zoë Li_7_assignsubmission_file_/hw.tex", "Al Roe_8_assignsubmission_file_hw.md"]
    found = collected(tmp_path, dict.fromkeys(names, "text"))
    assert {key: documents(each) for key, each in found.items()} == {"Al Roe_8": ["hw.md"], "Zoë Li_7": ["hw.tex"]}


def test_names_that_only_look_like_canvas_stay_apart(tmp_path):
    assert len(collected(tmp_path, {f"hw_1_2026_{name}.tex": "text" for name in ("ada", "bo")})) == 2


def test_a_students_own_zip_is_opened(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"work/hw.tex": "text"}).read_bytes()
    found = collected(tmp_path, {"ada.zip": inner, "bo.zip": "not a zip"})
    assert documents(found["ada"]) == ["work/hw.tex"]
    assert "could not be unpacked" in found["bo"].unread[0]


def test_no_path_leads_out(tmp_path):
    found = collected(tmp_path, {"ada/../../../out.tex": "text", "/bo.tex": "text"})
    assert "leads out" in found["ada"].unread[0]
    assert [path.name for path in tmp_path.rglob("*.tex")] == ["bo.tex"]


def test_an_oversized_submission_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 1000)
    found = collected(tmp_path, {"ada.tex": "x" * 2000, "bo.tex": "text"})
    assert "past the limit" in found["ada"].unread[0]
    assert documents(found["bo"]) == ["bo.tex"]


def test_links_are_not_followed_and_an_empty_folder_is_listed(tmp_path):
    folder = tmp_path / "class"
    (folder / "cleo").mkdir(parents=True)
    (folder / "ada.tex").write_text("text")
    (folder / "bo.tex").symlink_to("ada.tex")
    ada, bo, cleo = collect(folder, tmp_path / "staging")
    assert (documents(ada), documents(bo)) == (["ada.tex"], [])
    assert (bo.unread, cleo.unread) == (["bo.tex: links and special files are not followed"], ["the folder is empty"])


def test_one_students_files(tmp_path):
    assert list(map(documents, collected(tmp_path, {"a.tex": "", "b.tex": ""}, one=True).values())) == [
        ["a.tex", "b.tex"]
    ]


def test_a_broken_download_is_refused(tmp_path):
    (tmp_path / "class.zip").write_text("not a zip")
    with pytest.raises(GradingError, match="cannot read"):
        collect(tmp_path / "class.zip", tmp_path / "staging")


def test_a_zip_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("derive.grading.submissions.MOST_ENTRIES", 2)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in "abc":
            archive.writestr(f"{name}.tex", "")
    with pytest.raises(GradingError, match="past the limit"):
        collect(tmp_path / "class.zip", tmp_path / "staging")
