import copy
import csv
import io
import random
import tarfile
import unicodedata
from pathlib import Path

import pytest

from lecturekit.course import files
from lecturekit.homework.gradebook import Gradebook
from lecturekit.homework.master import Master
from lecturekit.homework.record import WHOLE
from tests.sample_homework import MASTER, answer, grade, graded, notebook, read_grades, run, save, submission


def save_sheet(folder, rows, delimiter=","):
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    writer = csv.DictWriter(text := io.StringIO(), columns, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerow({name: name.replace("score", "Score") for name in columns})
    writer.writerows(rows.values())
    save(folder / "grades.csv", text.getvalue().encode())


def rerun(tmp_path):
    return run("grade", tmp_path / "master.ipynb", tmp_path / "in", "-o", tmp_path / "out")


@pytest.mark.parametrize("delimiter, mark", [(",", "1.5"), (";", "1,5")])
def test_a_rerun_keeps_what_a_person_entered_and_passes_on_only_their_comments(tmp_path, delimiter, mark):
    rows = grade(tmp_path, {"a.ipynb": submission(), "b.ipynb": submission(prime="value = 1")})
    rows["a.ipynb"] |= {
        "why": mark,
        "q_double": "1",
        "comment": "private",
        "why_comment_to_student": "Say why $x<1$.",
    }
    rows["b.ipynb"] |= {"score": "3", "comment_to_student": "<b>Late</b>"}
    save_sheet(tmp_path / "out", rows, delimiter)
    save(tmp_path / "in/b.ipynb", submission())
    for _ in range(2):
        assert rerun(tmp_path).exit_code == 0
        a, b = read_grades(tmp_path / "out", delimiter).values()
        assert [a[name] for name in ("why", "q_double", "score", "comment", "status")] == [
            mark,
            "1",
            "8",
            "private",
            "graded",
        ]
        assert (b["q_prime"], b["score"]) == ("1", "3") and "look again at score" in b["status"]
    page = (tmp_path / "out/feedback/a.html").read_text("utf-8")
    assert "8 of 9.5" in page and "<mo>&lt;</mo>" in page and "private" not in page
    assert "&lt;b&gt;Late" in (tmp_path / "out/feedback/b.html").read_text("utf-8")


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda table: table.replace(b"1.5,,", b"1.5,good,"), "must be a number"),
        (lambda table: table + "Zoë".encode("cp1252"), "UTF-8"),
        (lambda table: b"Marks\r\n" + table, "first row"),
    ],
)
def test_a_table_that_cannot_be_read_is_left_alone(tmp_path, spoil, cause):
    grade(tmp_path, {"a.ipynb": submission()})
    table = save(tmp_path / "out/grades.csv", spoiled := spoil((tmp_path / "out/grades.csv").read_bytes()))
    assert (
        (result := rerun(tmp_path)).exit_code == 1
        and cause in result.output
        and table.read_bytes() == spoiled
    )


def test_a_spreadsheet_left_open_freezes_nothing_and_undoes_no_regrade(tmp_path):
    sheet = grade(tmp_path, {"a.ipynb": submission(), "b.ipynb": submission(prime="value = 1")})
    sheet["a.ipynb"]["why"] = "2"
    save_sheet(tmp_path / "out", sheet)
    grade(tmp_path, {"b.ipynb": submission()})
    sheet["b.ipynb"]["why"] = "1"
    save_sheet(tmp_path / "out", sheet)
    a, b = grade(tmp_path, {}).values()
    assert (a["score"], a["status"], b["score"], b["status"]) == (
        "9.5",
        "graded",
        "8.5",
        "graded; resubmitted",
    )


@pytest.mark.parametrize("mark", ["45", "-6"])
def test_a_mark_out_of_range_is_named_and_not_counted(tmp_path, mark):
    rows = grade(tmp_path, {"a.ipynb": submission()})
    save_sheet(tmp_path / "out", {"a": rows["a.ipynb"] | {"why": mark}})
    assert f"why is {mark}, outside 0 to 2" in rerun(tmp_path).output
    row = read_grades(tmp_path / "out")["a.ipynb"]
    assert (row["why"], row["score"]) == (mark, "7.5")
    assert "Waiting to be marked" in (tmp_path / "out/feedback/a.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["master.ipynb", "second.ipynb"])
def test_another_set_is_refused_though_it_shares_a_question(tmp_path, name):
    grade(tmp_path, {"a.ipynb": submission()})
    before = (tmp_path / "out/grades.csv").read_bytes()
    second = save(
        tmp_path / name, notebook([answer("a", "", "y = 1"), graded("q_double", 1, "assert y", "")])
    )
    result = run("grade", second, tmp_path / "in", "-o", tmp_path / "out")
    assert "another problem set" in result.output and (tmp_path / "out/grades.csv").read_bytes() == before


@pytest.mark.parametrize("keyless", [False, True])
@pytest.mark.parametrize("spelling", ["?ukasz Zo?.ipynb", unicodedata.normalize("NFD", "Łukasz Zoë.ipynb")])
def test_a_mark_follows_a_name_that_the_spreadsheet_spoilt(tmp_path, spelling, keyless):
    (row,) = grade(tmp_path, {"Łukasz Zoë.ipynb": submission()}).values()
    save_sheet(
        tmp_path / "out", {0: row | {"file": spelling, "why": "2"} | ({"row_key": ""} if keyless else {})}
    )
    assert {name: row["score"] for name, row in grade(tmp_path, {}).items()} == {"Łukasz Zoë.ipynb": "9.5"}


@pytest.mark.parametrize(
    "old, new",
    [
        ("ann_11_7_hw.ipynb", "ann_LATE_11_9_hw-1.ipynb"),
        ("ann.ipynb", "ann-1.ipynb"),
        ("ann/hw.ipynb", "ann/final.ipynb"),
    ],
)
def test_a_mark_follows_a_resubmission_which_is_flagged_until_someone_has_looked(tmp_path, old, new):
    (row,) = grade(tmp_path, {old: submission()}).values()
    save_sheet(tmp_path / "out", {0: row | {"why": "2"}})
    (tmp_path / "in" / old).unlink()
    (row,) = grade(tmp_path, {new: submission(why="A new answer.")}).values()
    assert (row["file"], row["score"]) == (new, "9.5") and "resubmitted" in row["status"]
    assert "look again at why" in row["status"]
    save_sheet(tmp_path / "out", {0: row | {"status": ""}})
    assert grade(tmp_path, {})[new]["status"] == "graded"


def test_a_mark_never_moves_to_someone_else_and_two_files_of_one_student_are_flagged(tmp_path):
    rows = grade(tmp_path, {"student-1.ipynb": submission(), "bo_1_2_hw.ipynb": submission()})
    save_sheet(tmp_path / "out", {name: row | {"why": "2"} for name, row in rows.items()})
    (tmp_path / "in/student-1.ipynb").unlink()
    rows = grade(
        tmp_path, {"student-2.ipynb": submission(why="Mine."), "bo_1_3_hw-1.ipynb": submission(why="New.")}
    )
    assert (rows["student-1.ipynb"]["score"], rows["student-2.ipynb"]["why"]) == ("9.5", "")
    assert "no such file" in rows["student-1.ipynb"]["status"]
    assert "same student as bo_1_2_hw.ipynb" in rows["bo_1_3_hw-1.ipynb"]["status"]


def test_results_from_format_1_keep_every_mark(tmp_path):
    """Made at commit c375bea: graded, marked, graded again, and marked some more. The file `gone` was then removed."""
    with tarfile.open(Path(__file__).with_name("fixtures") / "results_format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    before = read_grades(tmp_path / "out")
    for _ in range(2):
        assert rerun(tmp_path).exit_code == 0
        after = read_grades(tmp_path / "out")
        for name, row in before.items():
            assert all(after[name][column] == row[column] for column in row.keys() - {"status", "score"}), (
                name
            )
        totals = {name.removesuffix(".ipynb"): row["score"] for name, row in after.items()}
        assert totals == {
            "marked": "8",
            "set": "3",
            "later": "8.5",
            "copied": "9.5",
            "gone": "9.5",
            "bonus": "10.5",
        }


def test_over_random_runs_every_total_is_right_and_no_entry_is_lost(tmp_path, monkeypatch):
    """The model: the latest entry in a cell stands, and any other cell has the latest automatic mark."""
    monkeypatch.setattr(files.os, "fsync", lambda descriptor: None)
    master = Master(save(tmp_path / "m.ipynb", MASTER))
    most = {name: slot.points for name, slot in master.questions.items()}
    for seed in range(120):
        rng, folder = random.Random(seed), tmp_path / str(seed)
        automatic, work, entered, copies, sheet = {}, {}, {}, [], None

        def regrade(names, rng=rng, automatic=automatic):
            for name in names:
                automatic[name] = {
                    q: None if q == "why" else rng.choice([0, points]) for q, points in most.items()
                }

        for step in range(25):
            action = (
                rng.choice(["mark", "mark", "mark", "open", "stale", "resubmit", "join", "mend"])
                if step
                else "join"
            )
            if action == "join":
                regrade([name := f"s{step}.ipynb"])
                work[name] = step
            elif action == "resubmit":
                regrade([name := rng.choice(list(work))])
                work[name] = step
            elif action == "mend":
                regrade(list(work))
            elif action == "stale":
                save(folder / "grades.csv", rng.choice(copies))
            elif action == "open" or sheet is None:
                sheet = read_grades(folder)
            else:
                name, column = rng.choice(list(sheet)), rng.choice([*most, "why", "why", "note", "score"])
                entered[name, column] = sheet[name][column] = f"0.{step:02}1"
                save_sheet(folder, dict(rng.sample(list(copy.deepcopy(sheet).items()), len(sheet))))
            copies += [(folder / "grades.csv").read_bytes()] if step else []
            book = Gradebook(folder, master)
            book.expect({name: str(number) for name, number in work.items()})
            for name, marks in automatic.items():
                book.enter(name, "graded", marks, {WHOLE: str(work[name])})
            book.save()
            copies.append((folder / "grades.csv").read_bytes())
            rows = read_grades(folder)
            assert set(rows) == set(work), (seed, step)
            for name, row in rows.items():
                marks = [float(entered.get((name, q), automatic[name][q] or 0)) for q in most]
                assert [float(row[q] or 0) for q in most] == marks, (seed, step)
                assert float(row["score"]) == pytest.approx(
                    float(entered.get((name, "score"), sum(marks)))
                ), (seed, step)
                assert row.get("note", "") == entered.get((name, "note"), ""), (seed, step)


def test_marks_follow_a_resubmission_when_the_exports_folder_has_a_new_name(tmp_path):
    book = Gradebook(tmp_path, Master(save(tmp_path / "master.ipynb", MASTER)))
    for file, work in (("monday/a.ipynb", "same"), ("monday/b.ipynb", "first")):
        book.enter(file, "graded", {}, {WHOLE: work})
    book.expect({"friday/a.ipynb": "same", "friday/b.ipynb": "second"})
    assert [each.former_names for each in book.record.students] == [["monday/a.ipynb"], ["monday/b.ipynb"]]
