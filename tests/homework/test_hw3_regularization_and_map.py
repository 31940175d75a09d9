import numpy as np
import pytest

from lecturekit.course.files import read_notebook
from lecturekit.homework.assign import find_master
from tests.sample_homework import questions_lost
from tools.running import run_here

NAME = "hw3_regularization_and_map"


def test_slips_lose_their_own_questions():
    assert questions_lost(
        NAME,
        absorb="""
            def absorb(mean, covariance, phi, y, sigma):  # forgets the prior's mean
                new = np.linalg.inv(np.linalg.inv(covariance) + np.outer(phi, phi) / sigma**2)
                return new @ phi * y / sigma**2, new
        """,
        coordinate_pass="""
            def coordinate_pass(X, y, theta, lam1, lam2):  # right only when starting from zero
                theta = theta.copy()
                for j, z in enumerate(X.T):
                    pull = z @ (y - X @ theta)
                    theta[j] = np.sign(pull) * max(abs(pull) - lam1 / 2, 0) / (z @ z + lam2 or 1)
                return theta
        """,
        nested_error="""
            def nested_error(error, rows, k):  # the inner search sees the outer fold
                folds = np.array_split(rows, k)
                errors = []
                for fold in folds:
                    others = np.setdiff1d(rows, fold)
                    inner = [error(np.setdiff1d(rows, part), part) for part in np.array_split(others, k)]
                    errors.append(error(others, fold)[np.mean(inner, axis=0).argmin()])
                return np.mean(errors)
        """,
    ) == {"q2a_absorb", "q3b_coordinate_pass", "q4a_nested_error"}


def test_answers_that_fit_only_the_visible_checks_lose_their_own_questions():
    assert questions_lost(
        NAME,
        shrunken_means="""
            def shrunken_means(group, y, groups, centre, sigma, tau):  # λ upside down
                lam = tau**2 / sigma**2
                return [(y[group == j].sum() + lam * centre) / (sum(group == j) + lam) for j in range(groups)]
        """,
        log_evidence="""
            def log_evidence(absorb, mean, covariance, Phi, y, sigma):
                return -3.387
        """,
        downhill_rates="""
            def downhill_rates(X, y, theta, lam1, lam2):  # leaves out the L2 penalty
                pull = 2 * X.T @ (y - X @ theta)
                return np.where(theta == 0, np.maximum(abs(pull) - lam1, 0), abs(pull - lam1 * np.sign(theta)))
        """,
    ) == {"q1b_shrunken_means", "q2b_log_evidence", "q3c_downhill_rates"}


def test_other_right_answers_lose_nothing():
    assert not questions_lost(
        NAME,
        shrunken_means="""
            def shrunken_means(group, y, groups, centre, sigma, tau):
                sales = [y[group == j] for j in range(groups)]
                return [centre + sum(s - centre) * tau**2 / (len(s) * tau**2 + sigma**2) for s in sales]
        """,
        absorb="""
            def absorb(mean, covariance, phi, y, sigma):
                new = np.linalg.solve(np.eye(len(phi)) + np.outer(covariance @ phi, phi) / sigma**2, covariance)
                return [mean + new @ phi * (y - phi @ mean) / sigma**2, new]
        """,
        log_evidence="""
            def log_evidence(absorb, mean, covariance, Phi, y, sigma):
                joint, misses = Phi @ covariance @ Phi.T + sigma**2 * np.eye(len(y)), y - Phi @ mean
                return -(np.linalg.slogdet(2 * np.pi * joint)[1] + misses @ np.linalg.solve(joint, misses)) / 2
        """,
        coordinate_pass="""
            def coordinate_pass(X, y, theta, lam1, lam2):
                theta = list(theta)
                for j in range(len(theta)):
                    theta[j], size = 0, np.sum(X[:, j] ** 2)
                    if size:
                        pull = 2 * X[:, j] @ (y - X @ theta)
                        theta[j] = (pull - np.clip(pull, -lam1, lam1)) / (2 * size + 2 * lam2)
                return theta
        """,
        downhill_rates="""
            def downhill_rates(X, y, theta, lam1, lam2):
                slopes = 2 * (X @ theta - y) @ X + 2 * lam2 * theta
                return [
                    max(0, -s - (lam1 if t >= 0 else -lam1), s - (lam1 if t <= 0 else -lam1))
                    for s, t in zip(slopes, theta)
                ]
        """,
        nested_error="""
            def nested_error(error, rows, k):
                from sklearn.model_selection import KFold
                total = 0
                for inside, outside in KFold(k).split(rows):
                    others = rows[inside]
                    summed = sum(error(others[a], others[b]) for a, b in KFold(k).split(others))
                    total += error(others, rows[outside])[np.argmin(summed)]
                return total / k
        """,
    )


@pytest.fixture(scope="module")
def master():
    return run_here(read_notebook(find_master(NAME)))


@pytest.fixture(scope="module")
def shuffles(master):
    return [np.random.default_rng(seed).permutation(len(master["houses"])) for seed in range(20)]


def test_a_middling_prior_prices_neighbourhoods_best_on_most_shuffles(master, shuffles):
    wins = 0
    for order in shuffles:
        place, y = master["place"][order], master["log_price"][order]
        fits = [master["shrunken_means"](place[:50], y[:50], 28, 12, 0.25, tau) for tau in (0.001, 0.3, 1000)]
        wins += np.argmin([np.mean((fit[place[1000:2000]] - y[1000:2000]) ** 2) for fit in fits]) == 1
    assert wins >= 15


def test_the_evidence_lands_in_the_valley_on_most_shuffles(master, shuffles):
    landed = 0
    for order in shuffles[:10]:
        evidence, training, validation = master["evidence_and_errors"](
            master["numbers"][order], master["log_price"][order], master["taus"]
        )
        assert training.argmin() == len(training) - 1 and 0 < evidence.argmax() < len(evidence) - 1
        chosen = validation[evidence.argmax()]
        landed += chosen < validation.min() + 0.04 and chosen < min(validation[[0, -1]])
    assert landed >= 7


def test_the_winner_flatters_itself_and_nesting_is_fair_but_noisy(master):
    own, nested, fresh = np.transpose(
        [master["three_errors"](np.random.default_rng(s)) for s in range(20, 80)]
    )
    assert np.mean(own < fresh) > 0.7
    assert abs(np.mean(nested - fresh)) < np.mean(fresh - own) / 3
    assert np.std(nested - fresh) > 0.02
