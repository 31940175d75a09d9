"""What must hold for each problem set. The wrong answers that each must catch are in `homework/`."""

import pytest

from lecturekit.course import worked
from lecturekit.course.edition import HIDDEN_TESTS, MARK_SCHEME, learner_edition, regions
from lecturekit.homework.master import Master
from tests.sample_homework import grade_ours

every_set = pytest.mark.parametrize("path", worked.homework(), ids=lambda path: path.stem)


@every_set
def test_the_master_scores_full_marks_and_the_student_edition_none(path):
    master = Master(path)
    marks = grade_ours(path.stem, master.notebook).marks
    assert master.max_score == 100
    assert marks == {
        name: None if q.by_hand and q.points else q.points for name, q in master.questions.items()
    }
    assert not any(grade_ours(path.stem, learner_edition(master.notebook, keep_outputs=False)).marks.values())


@every_set
def test_each_question_has_hidden_tests_or_a_rubric(path):
    for name, slot in Master(path).questions.items():
        kinds = {region for region, _ in regions(slot.source)}
        assert not slot.points or (MARK_SCHEME if slot.by_hand else HIDDEN_TESTS) in kinds, name
        assert slot.by_hand or "assert" in slot.handed_out, f"{name} has no visible check"
