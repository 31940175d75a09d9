"""`lk.tally_mistakes`: count mistakes by kind, to see which kind is worth mending."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lecturekit.diagnostics.finding import Finding, ranked_bars, rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

UNEXPLAINED = "(no kind)"
MOST_KINDS, _KINDS_DRAWN = 1000, 12


@dataclass(frozen=True, repr=False, eq=False)
class Tally(Finding):
    """`table`, by kind and largest first: its `mistakes`; their `share` of the error (95% interval `low` to
    `high`); the `gain`, the most that mending it could take off the error; and the `rows`, by your labels."""

    error: float
    metric: str
    examined: int
    table: pd.DataFrame

    @property
    def summary(self) -> str:
        named = self.table.drop(index=UNEXPLAINED, errors="ignore").query("mistakes > 0")
        if named.empty:
            return (
                f"Nothing to mend by kind\nThe {self.metric} is {self.error:.3g}, and no mistake has a kind."
            )
        top = named.iloc[0]
        show = "{:.1%}".format if self.metric == "error rate" else rounded
        lines = [
            f"Largest kind: {named.index[0]}",
            f"It has {top['mistakes']:,} of the {self.examined:,} mistakes examined. Mending it could take the "
            f"{self.metric} from {show(self.error)} to {show(self.error - top['gain'])} at best.",
        ]
        if self.table["mistakes"].sum() > self.examined:
            lines.append("Some mistakes are of several kinds, so the gains do not add up.")
        return "\n".join(lines)

    @property
    def _figsize(self) -> tuple[float, float]:
        return 7.5, 1.2 + 0.4 * min(len(self.table), _KINDS_DRAWN)

    def draw(self, ax: "Axes") -> None:
        """Each kind of mistake with its share of the error, largest first, with intervals."""
        top = self.table.head(_KINDS_DRAWN)
        ranked_bars(ax, top.index, *(100 * top[column] for column in ("share", "low", "high")))
        ax.set(xlim=(0, 100), xlabel="share of the error (%)")


def _aligned(name: str, data: Any, index: pd.Index, partial: bool) -> Any:
    """`data` indexed by position in `index`. pandas objects are matched by label, and the rest by order."""
    if not isinstance(data, pd.Series | pd.DataFrame) or data.index.equals(index):
        if len(data) != len(index):
            raise ValueError(f"y has {len(index):,} rows but {name} has {len(data):,}.")
        return (data if hasattr(data, "iloc") else pd.Series(list(data))).reset_index(drop=True)
    unique = index.is_unique and data.index.is_unique
    if not (unique and data.index.isin(index).all() and (partial or len(data) == len(index))):
        raise ValueError(
            f"The row labels of {name} do not match those of y; pass an array to match by order."
        )
    return data.set_axis(index.get_indexer(data.index)).sort_index()


def _membership(kinds: Any, index: pd.Index) -> pd.DataFrame:
    """A row for each example examined, and a column of booleans for each kind."""
    if isinstance(kinds, Mapping):
        kinds = pd.DataFrame({kind: _aligned(f"kind {kind!r}", m, index, True) for kind, m in kinds.items()})
    else:
        kinds = _aligned("kinds", kinds, index, True)
    if isinstance(kinds, pd.DataFrame):
        if not (kinds.isin([0, 1]) | kinds.isna()).all(axis=None):
            raise ValueError("A table or dict of kinds must hold True and False; give names as one Series.")
        return kinds.eq(1).fillna(False).astype(bool)
    tags = kinds.astype(object).explode().dropna()
    names = [name for name in tags.unique() if name != ""]
    if len(names) > MOST_KINDS:
        raise ValueError(f"There are {len(names):,} kinds; group them into {MOST_KINDS:,} or fewer.")
    return pd.DataFrame({name: kinds.index.isin(tags.index[tags == name]) for name in names}, kinds.index)


def _losses(y: pd.Series, predicted: pd.Series) -> tuple[pd.Series, str]:
    if y.isna().any() or predicted.isna().any():
        raise ValueError("y or predicted has missing (NaN) values; drop those rows first.")
    if pd.api.types.is_numeric_dtype(y) != pd.api.types.is_numeric_dtype(predicted):
        raise ValueError("One of y and predicted holds numbers and the other text, so none could match.")
    if any(pd.api.types.is_float_dtype(values) and (values % 1).any() for values in (y, predicted)):
        return (y.astype(float) - predicted) ** 2, "mean squared error"
    return (y.astype(object) != predicted.astype(object)).astype(float), "error rate"


def _wilson(share: Any, count: float) -> tuple[Any, Any]:
    z = 1.96
    centre, half = (
        share + z**2 / (2 * count),
        z * np.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2),
    )
    return (centre - half) / (1 + z**2 / count), (centre + half) / (1 + z**2 / count)


def tally_mistakes(y: Any, predicted: Any, kinds: Any) -> Tally:
    """Rank kinds of mistake by what mending each could gain. `predicted` should come from held-out rows.

    `kinds` gives each row's kind or list of kinds, or is a DataFrame or dict of True/False with a column a kind.
    A pandas object may cover just the mistakes that you examined. Continuous labels are weighed by squared error.
    """
    if np.ndim(y) != 1 or np.ndim(predicted) != 1 or not len(y):
        raise ValueError("y and predicted must each be flat, with one label for each row.")
    labelled = (data.index for data in (y, predicted, kinds) if hasattr(data, "iloc") and len(data) == len(y))
    index = next(labelled, pd.RangeIndex(len(y)))
    loss, metric = _losses(
        *(_aligned(n, data, index, False).infer_objects() for n, data in (("y", y), ("predicted", predicted)))
    )
    member = _membership(kinds, index)
    member = member[loss[member.index] > 0]
    if not (explained := member.any(axis=1)).all():
        member[UNEXPLAINED] = ~explained
    weight = loss[member.index]
    share = (member.mul(weight, axis=0).sum() / (weight.sum() or 1)).clip(0, 1)
    low, high = _wilson(share, weight.sum() ** 2 / (weight**2).sum() if len(weight) else 1)
    rows = pd.Series({kind: index[member.index[member[kind]]].tolist() for kind in member}, dtype=object)
    table = pd.DataFrame(
        {
            "mistakes": member.sum(),
            "share": share,
            "low": low,
            "high": high,
            "gain": share * loss.mean(),
            "rows": rows,
        }
    )
    table = table.rename_axis("kind").sort_values("gain", ascending=False, kind="stable")
    return Tally(float(loss.mean()), metric, len(member), table)
