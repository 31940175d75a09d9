"""Set the penalty of scikit-learn's `LogisticRegression`, whose parameter depends on the version."""

from typing import Any


def c_or_alpha(C: Any, step: str | None = None) -> dict[str, Any]:
    """`{"C": C}` before scikit-learn 1.10, and `{"alpha": 1 / C}` from then on. C may be an array, for a search.

    With `step`, the key is that of the pipeline step with this name.
    """
    from sklearn.linear_model import LogisticRegression

    name, value = ("alpha", 1 / C) if hasattr(LogisticRegression(), "alpha") else ("C", C)
    return {f"{step}__{name}" if step else name: value}
