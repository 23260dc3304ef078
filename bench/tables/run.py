#!/usr/bin/python3
"""Times Cadre and pandas at loading, profiling and aggregating one generated CSV, and compares their totals.

Usage: meson compile -C build bench-tables && bench/tables/run.py [--rows 1000000] [--repeat 5]

Each run is a fresh process, and Cadre's cache is empty. Times are medians. pandas is timed from after its
import; memory is each process's peak resident size.
"""
import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

SQL = ("SELECT country, substr(ordered, 1, 7) AS month, sum(quantity * price) FROM orders "
       "WHERE invoice NOT LIKE 'C%' GROUP BY 1, 2")


def generate(path: Path, rows: int) -> None:
    """Writes order lines with ids, free text, times, blanks and one duplicate in a hundred."""
    chance = random.Random(1)
    words = "red white glass paper heart lantern box set mug garden vintage large 茶杯 礼盒".split()
    products = [f"{20000 + i},{' '.join(chance.sample(words, 4))}" for i in range(4000)]
    countries = ["United Kingdom"] * 10 + ["France", "Germany", "中国", "Spain", "Norway", "Japan"]
    with path.open("w", encoding="utf-8") as out:
        out.write("invoice,stock,description,quantity,ordered,price,customer,country\n")
        line = ""
        for row in range(rows):
            if row % 100 != 99:
                prefix = "C" if chance.random() < 0.02 else ""
                moment = time.strftime("%F %T", time.gmtime(1767225600 + chance.randrange(525600) * 60))
                customer = chance.randrange(12000, 18000) if chance.random() < 0.8 else ""
                price = chance.randrange(10, 9999) / 100
                line = (f"{prefix}{500000 + row // 20},{chance.choice(products)},{chance.randrange(1, 50)},"
                        f"{moment},{price},{customer},{chance.choice(countries)}\n")
            out.write(line)


def with_pandas(path: str) -> None:
    """The same profile and query. Trimming and other spellings, which Cadre also handles, are left out."""
    import pandas

    start = time.perf_counter()
    table = pandas.read_csv(path, parse_dates=["ordered"], dtype={"invoice": str})
    profile = [table.isna().sum()]
    for _, column in table.items():
        is_text = column.dtype == object
        profile.append(column.value_counts() if is_text else (column.min(), column.max(), column.nunique()))
    duplicates = int(table.duplicated().sum())
    kept = table[~table.invoice.str.startswith("C")]
    totals = (kept.quantity * kept.price).groupby([kept.country, kept.ordered.dt.to_period("M")]).sum()
    rows = [[country, str(month), total] for (country, month), total in totals.items()]
    print(json.dumps({"rows": rows, "duplicates": duplicates, "seconds": time.perf_counter() - start}))


def measure(command: list[str]) -> dict[str, Any]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        printed = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return {"seconds": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime,
            "mib": usage.ru_maxrss / 1024, **json.loads(printed)}


def answer(run: dict[str, Any]) -> tuple[int, dict[tuple[str, str], float]]:
    return run["duplicates"], {(country, month): round(total, 2) for country, month, total in run["rows"]}


def compare(driver: str, rows: int, repeat: int) -> None:
    runs: dict[str, list[dict[str, Any]]] = {"cadre": [], "pandas": []}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.csv")
        generate(path, rows)
        for _ in range(repeat):
            with tempfile.TemporaryDirectory() as cache:
                runs["cadre"].append(measure([driver, cache, str(path), SQL]))
            runs["pandas"].append(measure([sys.executable, __file__, "--pandas", str(path)]))
    if answer(runs["cadre"][0]) != answer(runs["pandas"][0]):
        sys.exit("The two answers differ.")
    for name, results in runs.items():
        seconds, cpu, mib = (median(run[key] for run in results) for key in ("seconds", "cpu", "mib"))
        print(f"{rows:>9,} rows  {name:<6}  {seconds:5.2f} s  {cpu:5.2f} s of CPU in all  {mib:4.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--driver", default="build/bench/tables/bench-tables")
    parser.add_argument("--pandas", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.pandas:
        with_pandas(options.pandas)
        return
    for rows in (options.rows // 10, options.rows):
        compare(options.driver, rows, options.repeat)


if __name__ == "__main__":
    main()
