from types import SimpleNamespace

import numpy as np
import pytest

from lecturekit.course.files import read_notebook
from lecturekit.homework.assign import find_master
from tests.sample_homework import questions_lost
from tools.running import run_here


@pytest.fixture(scope="module")
def solved():
    return SimpleNamespace(**run_here(read_notebook(find_master("hw1"))))


def test_wrong_first_parts_lose_only_their_own_marks():
    lost = questions_lost(
        "hw1",
        best_relative_guess="""
            def best_relative_guess(y):  # fits the visible checks
                return 5 if y[0] == 5 else 1.2
        """,
        chance_of_new="""
            def chance_of_new(p, m):  # every word counts alike, however rare
                return np.mean((1 - p) ** m)
        """,
        paired_bar="""
            def paired_bar(wrong_a, wrong_b):  # loses the sign
                d = wrong_a ^ wrong_b
                return d.mean(), 2 * d.std() / np.sqrt(len(d))
        """,
        expected_best="""
            def expected_best(k, m):  # fits the visible checks
                return 0.5**k
        """,
    )
    assert lost == {"q1a_relative_squared", "q2a_chance_of_new", "q3a_paired_bar", "q4a_expected_best"}


def test_wrong_second_parts_lose_only_their_own_marks():
    lost = questions_lost(
        "hw1",
        weighted_median="""
            def weighted_median(y, w):  # does not sort
                return y[np.argmax(np.cumsum(w) >= w.sum() / 2)]
        """,
        estimate_new="""
            def estimate_new(words):  # takes every repeated word to occur just twice
                return (2 * len(set(words)) - len(words)) / len(words)
        """,
        messages_needed="""
            def messages_needed(only_a, only_b):  # treats the two kinds of mistake as independent
                return 4 * (only_a * (1 - only_a) + only_b * (1 - only_b)) / (only_a - only_b) ** 2
        """,
        combine="""
            def combine(entries, errors):  # lets an entry at 0.5 vote
                return np.where(np.where(errors > 0.5, -1, 1) @ entries >= 0, 1, -1)
        """,
    )
    assert lost == {"q1b_weighted_median", "q2b_estimate_new", "q3b_messages_needed", "q4b_combine"}


def test_right_answers_written_differently_lose_nothing():
    assert not questions_lost(
        "hw1",
        best_relative_guess="""
            def best_relative_guess(y):
                return float(np.average(y, weights=y**-2))
        """,
        weighted_median="""
            def weighted_median(y, w):  # takes the other end of a tie
                return min(sorted(y, reverse=True), key=lambda h: np.sum(w * abs(y - h)))
        """,
        chance_of_new="""
            def chance_of_new(p, m):
                return 1 - p @ (1 - np.power(1 - p, m))
        """,
        estimate_new="""
            from collections import Counter

            def estimate_new(words):
                return list(Counter(words).values()).count(1) / len(words)
        """,
        paired_bar="""
            def paired_bar(wrong_a, wrong_b):
                difference = wrong_a.mean() - wrong_b.mean()
                return [difference, 2 * ((np.mean(wrong_a != wrong_b) - difference**2) / len(wrong_a)) ** 0.5]
        """,
        messages_needed="""
            def messages_needed(a, b):
                return 4 * (a + b) / (b - a) ** 2 - 4
        """,
        expected_best="""
            def expected_best(k, m):
                counts = np.arange(m + 1)
                at_most = 1 - (1 - binom.cdf(counts, m, 0.5)) ** k
                return np.diff(at_most, prepend=0) @ counts / m
        """,
        combine="""
            def combine(entries, errors):
                totals = entries[errors < 0.5].sum(axis=0) - entries[errors > 0.5].sum(axis=0)
                return [-1.0 if total < 0 else 1.0 for total in totals]
        """,
    )


def test_relative_absolute_loss_never_guesses_above_the_median(solved):
    for y in np.random.default_rng(0).lognormal(size=(200, 7)):
        assert solved.weighted_median(y, 1 / y) <= np.median(y)


def test_the_estimate_from_one_sample_is_right_on_average(solved):
    estimates = [solved.estimate_new(solved.draw_words(1000, seed)) for seed in range(40)]
    assert np.mean(estimates) == pytest.approx(solved.chance_of_new(solved.word_chance, 999), abs=0.01)


def test_shakespeare_is_easier_at_first_and_harder_later(solved):
    for m, easier in [(1000, True), (100_000, False)]:
        errors = [solved.chance_of_new(p, m) for p in (solved.word_chance, solved.even_chance)]
        assert (errors[0] < errors[1]) == easier


def test_at_the_needed_size_pairing_shows_the_winner_half_the_time_and_separate_bars_seldom(solved):
    agree = 0
    for seed in range(6):
        order = np.random.default_rng(seed).permutation(len(solved.spam))
        a, b = (solved.mistakes_of(solved.mail[order, :n], solved.spam[order]) for n in (48, 57))
        needed = round(solved.messages_needed(np.mean(a & ~b), np.mean(b & ~a)))
        paired, separate = solved.b_shown_better(a, b, needed, seed)
        agree += 0.4 < paired < 0.6 and separate < 0.1 and np.mean(a & b) > b.mean() / 2
    assert agree >= 5


def test_the_vote_overfits_far_more_than_the_best_entry_and_learns_nothing(solved):
    for seed in range(10, 20):
        best, vote, untouched = solved.contest(1000, seed)
        assert vote < 0.1 and 0.33 < best < 0.43 and 0.44 < untouched < 0.56
