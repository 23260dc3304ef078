"""Runs table/job.json's code on table/rows.csv, and prints the variables that it asks for as JSON."""
import contextlib
import io
import json
import math
import re
import sys
import warnings
from typing import Any

import numpy as np
import pandas as pd


def scipy_stats() -> Any:
    """Imported only when needed, since that takes longer than most questions."""
    from scipy import stats
    return stats


def correlation_test(rows: Any, a: str, b: str, method: str) -> Any:
    """The coefficient and its two-tailed p-value, over the rows that have both values."""
    both = rows[[a, b]].dropna()
    test = {"pearson": "pearsonr", "spearman": "spearmanr", "kendall": "kendalltau"}[method]
    return getattr(scipy_stats(), test)(both[a], both[b])


def normality_test(values: Any, test: str) -> Any:
    """Its p-value."""
    if test == "kstest":
        return scipy_stats().kstest(values, "norm", (values.mean(), values.std()))[1]
    return getattr(scipy_stats(), test)(values)[1]


def outlying_rows(rows: Any, column: str, rule: str, limit: float) -> Any:
    values = rows[column]
    if rule == "z":
        return rows[(values - values.mean()).abs() > limit * values.std(ddof=0)]
    low, high = values.quantile(0.25), values.quantile(0.75)
    return rows[(values < low - limit * (high - low)) | (values > high + limit * (high - low))]


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def with_real_columns(code: str, columns: list[str]) -> str:
    """Puts right a column name that differs from the real one only in case, spaces or underscores."""
    real = {squeezed(column): column for column in columns}

    def mend(match: re.Match[str]) -> str:
        return match[0] if match[2] in columns else f"[{real.get(squeezed(match[2]), match[2])!r}"
    return re.sub(r"""\[(['"])([^'"\\\n]+)\1""", mend, code)


def number_text(value: float, decimals: int | None) -> str:
    if not math.isfinite(value):
        raise ValueError("the result is not a number")
    if decimals is not None:
        return f"{value:.{decimals}f}"
    return f"{value:.4g}" if abs(value) < 1 else f"{value:.4f}".rstrip("0").rstrip(".")


def plain(value: Any, decimals: int | None) -> Any:
    """A text, a list of texts, or {"columns", "rows"}."""
    if isinstance(value, dict):
        value = pd.Series(value, name="value")
    if isinstance(value, pd.Series):
        is_labelled = value.index.name is not None or not pd.api.types.is_integer_dtype(value.index)
        value = value.to_frame() if is_labelled else list(value)
    if isinstance(value, pd.DataFrame):
        is_numbered = value.index.names == [None] and pd.api.types.is_integer_dtype(value.index)
        frame = value.reset_index(drop=is_numbered)
        return {"columns": list(map(str, frame.columns)),
                "rows": [["" if pd.isna(cell) else str(plain(cell, decimals)) for cell in row]
                         for row in frame.itertuples(index=False)]}
    if isinstance(value, (list, tuple, set, np.ndarray, pd.Index)):
        return [str(plain(item, decimals)) for item in value]
    if value is None or callable(value):
        raise ValueError("the result is not a value")
    return number_text(float(value), decimals) if isinstance(value, (float, np.floating)) else str(value)


def variable(names: dict[str, Any], blank: dict[str, Any]) -> Any:
    for name in (blank["name"], blank.get("hint")):
        if name in names:
            return plain(names[name], blank.get("decimals"))
    raise NameError(f"{blank['name']} was not set")


def main() -> None:
    with open("table/job.json", encoding="utf-8") as file:
        job = json.load(file)
    df = pd.read_csv("table/rows.csv", keep_default_na=False, na_values=[""], dtype=job["types"],
                     parse_dates=job["dates"], skip_blank_lines=False)
    names = {"df": df, "pd": pd, "np": np, "correlation_test": correlation_test,
             "normality_test": normality_test, "outlying_rows": outlying_rows}
    if "stats" in job["code"]:
        names["stats"] = scipy_stats()
    pd.read_csv = pd.read_excel = lambda *_, **__: df  # models load the table again, under a made-up name
    warnings.simplefilter("ignore")
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(with_real_columns(job["code"], list(df.columns)), names)
        print(json.dumps([variable(names, blank) for blank in job["blanks"]]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
