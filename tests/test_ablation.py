import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import lecturekit as lk

CV = KFold(5, shuffle=True, random_state=0)
PARTS = {"signal": [0], "copy": [1], "own": [2], "noise": [3]}


def table(seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 4))
    X[:, 1] = X[:, 0]
    return X, 2 * X[:, 0] + X[:, 2] + rng.normal(size=200)


X, y = table()


def test_drops_are_differences_of_cross_validated_errors():
    def error(columns):
        return -cross_val_score(Ridge(), X[:, columns], y, cv=CV, scoring="neg_mean_squared_error").mean()

    result = lk.ablation(Ridge(), X, y, PARTS, cv=CV)
    assert result.table.loc["own", "drop"] == pytest.approx(error([0, 1, 3]) - error([0, 1, 2, 3]))
    assert result.table.loc["copy", "cumulative_error"] == pytest.approx(error([2, 3]))
    assert result.table["cumulative_error"].iloc[-1] == pytest.approx(y.var(), rel=0.05)
    assert "Most needed: own" in result.summary and "once those are gone: copy" in result.summary
    assert result.picture().image.width > 0


def test_intervals_tell_a_real_part_from_noise():
    lows = pd.DataFrame(
        lk.ablation(Ridge(), *table(seed), {"own": 2, "noise": 3}, cv=5).table["low"] for seed in range(10)
    )
    assert (lows["own"] > 0).sum() >= 9 and (lows["noise"] > 0).sum() <= 1


def test_named_columns_column_transformers_and_sparse_matrices_agree():
    frame = pd.DataFrame(X, columns=list(PARTS), index=np.arange(200)[::-1])
    reader = ColumnTransformer([("a", "passthrough", ["signal", "copy"]), ("b", "passthrough", [2, 3])])
    plain = lk.ablation(Ridge(), X, y, PARTS, cv=CV).table
    pd.testing.assert_frame_equal(
        lk.ablation(make_pipeline(reader, Ridge()), frame, y, list(PARTS), cv=CV).table, plain
    )
    pd.testing.assert_frame_equal(
        lk.ablation(Ridge(tol=1e-9), sparse.coo_matrix(X), y, PARTS, cv=CV).table, plain, atol=1e-5
    )
    assert reader.transformers[0][2] == ["signal", "copy"]


def test_pipeline_steps():
    model = Pipeline([("scale", StandardScaler()), ("squares", PolynomialFeatures()), ("ridge", Ridge())])
    drops = lk.ablation(model, X, y + X[:, 3] ** 2, {"scale": "scale", "squares": ["squares"]}, cv=CV).table[
        "drop"
    ]
    assert abs(drops["scale"]) < 0.05 and drops["squares"] > 1


def test_branches_over_raw_text():
    texts, labels = [f"{['lunch', 'prize'][k % 2]} at {k % 3}0" for k in range(60)], [0, 1] * 30
    branches = [
        ("words", CountVectorizer(token_pattern="[a-z]+")),
        ("digits", CountVectorizer(token_pattern=r"\d+")),
    ]
    result = lk.ablation(
        make_pipeline(FeatureUnion(branches), MultinomialNB()), texts, labels, ["words", "digits"], cv=3
    )
    assert result.table.loc["words", "drop"] > 0.3 and result.table["cumulative_error"].iloc[-1] == 0.5


@pytest.mark.parametrize(
    "parts, cause", [({}, "empty"), ({"a": ["typo"]}, "typo"), ({"a": [9]}, "9"), ({"a": []}, "no columns")]
)
def test_bad_parts_are_named(parts, cause):
    with pytest.raises(ValueError, match=cause):
        lk.ablation(Ridge(), X, y, parts)


def test_with_no_parts_each_column_is_one():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 3)), columns=["a", "b", "c"])
    result = lk.ablation(Ridge(), table, table["b"] + rng.normal(0, 0.3, 200))
    assert list(result.table.index) == ["a", "b", "c"] and "Most needed: b" in result.summary
    with pytest.raises(ValueError, match="Name the parts"):
        lk.ablation(Ridge(), rng.normal(size=(30, 500)), np.arange(30.0))
