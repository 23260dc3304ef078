#!/usr/bin/python3
"""Times Cadre and pandas at loading, profiling and aggregating two generated CSVs, and compares their totals.

Usage: meson compile -C build-release bench-tables && bench/tables/run.py [--rows 1000000] [--repeat 5]

Each run is a fresh process, and Cadre's cache is empty. Times are medians. pandas is timed from after its
import; CPU time is the whole process's, and memory is each process's peak resident size.
"""
import argparse
import csv
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, Callable, NamedTuple

ORDERS_SQL = ("SELECT country, substr(ordered, 1, 7) AS month, sum(quantity * price) FROM t "
              "WHERE invoice NOT LIKE 'C%' GROUP BY 1, 2")
READINGS_SQL = "SELECT site, status, avg(temperature) FROM t GROUP BY 1, 2"


def generate_orders(path: Path, rows: int) -> None:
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


def generate_readings(path: Path, rows: int) -> None:
    """Writes mostly numbers, with quoted text, a unique id and CRLF."""
    chance = random.Random(2)
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow("id site status temperature humidity pressure x y count level".split())
        for _ in range(rows):
            writer.writerow([f"r-{chance.getrandbits(48):012x}", f"site {chance.randrange(200)}",
                             chance.choice(["ok", "ok", "late", "faulty"]), round(chance.gauss(15, 9), 2),
                             round(chance.random(), 4), round(chance.gauss(1013, 8), 1),
                             round(chance.uniform(-180, 180), 6), round(chance.uniform(-90, 90), 6),
                             chance.randrange(100000), chance.randrange(5)])


def total_orders(table: Any) -> list[list[Any]]:
    kept = table[~table.invoice.str.startswith("C")]
    totals = (kept.quantity * kept.price).groupby([kept.country, kept.ordered.dt.to_period("M")]).sum()
    return [[country, str(month), total] for (country, month), total in totals.items()]


def average_readings(table: Any) -> list[list[Any]]:
    return [[*keys, mean] for keys, mean in table.groupby(["site", "status"]).temperature.mean().items()]


class Shape(NamedTuple):
    generate: Callable[[Path, int], None]
    sql: str
    read_options: dict[str, Any]
    aggregate: Callable[[Any], list[list[Any]]]


SHAPES = {
    "orders": Shape(generate_orders, ORDERS_SQL, {"parse_dates": ["ordered"], "dtype": {"invoice": str}},
                    total_orders),
    "readings": Shape(generate_readings, READINGS_SQL, {}, average_readings),
}


def with_pandas(shape: Shape, path: str) -> None:
    """The same profile and query. pandas is told the types, and is spared trimming and other spellings."""
    import pandas

    start = time.perf_counter()
    table = pandas.read_csv(path, **shape.read_options)
    profile: list[Any] = []
    for _, column in table.items():
        if column.dtype == object:
            profile.append(column.value_counts(dropna=False))
        else:
            profile.append((column.min(), column.max(), column.count()))
    duplicates = int(table.duplicated().sum())
    rows = shape.aggregate(table)
    print(json.dumps({"rows": rows, "duplicates": duplicates, "seconds": time.perf_counter() - start}))


def measure(command: list[str]) -> dict[str, Any]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        printed = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return {"seconds": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime,
            "mib": usage.ru_maxrss / 1024, **json.loads(printed)}


def agree(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    a, b = ({(first, second): value for first, second, value in run["rows"]} for run in (ours, theirs))
    return (ours["duplicates"] == theirs["duplicates"] and a.keys() == b.keys()
            and all(math.isclose(a[key], b[key]) for key in a))


def compare(driver: str, shape: str, rows: int, repeat: int) -> None:
    runs: dict[str, list[dict[str, Any]]] = {"cadre": [], "pandas": []}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        SHAPES[shape].generate(path, rows)
        for _ in range(repeat):
            with tempfile.TemporaryDirectory() as cache:
                runs["cadre"].append(measure([driver, cache, str(path), SHAPES[shape].sql]))
            runs["pandas"].append(measure([sys.executable, __file__, "--pandas", shape, str(path)]))
    if not agree(runs["cadre"][0], runs["pandas"][0]):
        sys.exit("The two answers differ.")
    for name, results in runs.items():
        seconds, cpu, mib = (median(run[key] for run in results) for key in ("seconds", "cpu", "mib"))
        print(f"{rows:>9,} {shape:<8}  {name:<6}  {seconds:5.2f} s  {cpu:5.2f} s of CPU  {mib:4.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--driver", default="build-release/bench/tables/bench-tables")
    parser.add_argument("--pandas", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.pandas:
        with_pandas(SHAPES[options.pandas[0]], options.pandas[1])
        return
    for shape in SHAPES:
        for rows in (options.rows // 10, options.rows):
            compare(options.driver, shape, rows, options.repeat)


if __name__ == "__main__":
    main()
