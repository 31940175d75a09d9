import numpy as np

from lecturekit import datasets


def test_spambase_has_no_duplicates_and_is_not_sorted():
    X, y = datasets.spambase()
    assert X.shape == (4207, 57) and not X.duplicated().any()
    assert 0.25 < y[:100].mean() < 0.55


def test_words_that_look_like_missing_values_are_kept():
    houses, words = datasets.ames(), datasets.shakespeare()
    assert houses.shape == (2930, 74) and not houses.isna().any(axis=None)
    assert "None" in set(houses["Mas_Vnr_Type"])
    assert len(words) == 26_419 and words["word"].notna().all()


def test_mnist_is_shuffled_and_scaled():
    X, y = datasets.mnist()
    assert X.shape == (5000, 784) and (X.min(), X.max()) == (0, 1) and len(set(y[:100])) == 10


def test_a_larger_wave_extends_a_smaller_one():
    np.testing.assert_array_equal(datasets.wave(10), np.array(datasets.wave(50))[:, :10])
