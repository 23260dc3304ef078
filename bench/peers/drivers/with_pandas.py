"""No framework: asks for pandas code with the table loaded, and reads the answers from its variables."""
import json
import re
import urllib.request
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import job

TRIES = 3
SYSTEM = ("You write short pandas code. The table is already loaded as df; pd, np and stats (scipy.stats) "
          "are imported. Reply with one Python code block and nothing else.")
EXAMPLE = [
    {"role": "user", "content": "Columns of df:\n'City' (object): 'Oslo', 'Lima'\n'Rent' (float64): 900.0, "
     "410.5\n\nWhat is the median rent, to one decimal place, and how many cities are there?\n\n"
     "Set these variables: median_rent, city_count"},
    {"role": "assistant", "content": "```python\nmedian_rent = round(df['Rent'].median(), 1)\n"
     "city_count = df['City'].nunique()\n```"},
]


def profile(table: pd.DataFrame) -> str:
    return "\n".join(f"{name!r} ({column.dtype}): "
                     + ", ".join(repr(value)[:30] for value in column.dropna().unique()[:2].tolist())
                     for name, column in table.items())


def ask(messages: list[dict[str, str]]) -> str:
    body = json.dumps({"model": job.MODEL, "messages": messages, "stop": ["\n```\n"]}).encode()
    with urllib.request.urlopen(f"{job.URL}/chat/completions", body) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


def run(reply: str, table: pd.DataFrame, tags: list[str]) -> str:
    """The answer: a variable for each of the request's tags, or else `answer`, if there is one."""
    block = re.search(r"```\w*\n(.*?)(```|\Z)", reply, re.S)
    variables: dict[str, Any] = {"df": table.copy(), "pd": pd, "np": np, "stats": stats}
    exec(block[1] if block else reply, variables)
    if unset := [tag for tag in tags if tag not in variables]:
        raise NameError(f"the code did not set {', '.join(unset)}")
    return "\n".join(f"@{tag}[{variables[tag]}]" for tag in tags) or str(variables.get("answer", ""))


def main() -> None:
    table = (pd.read_json if job.FILES[0].endswith(".json") else pd.read_csv)(job.FILES[0])
    tags = list(dict.fromkeys(re.findall(r"@(\w+)\s*\[", job.REQUEST)))
    names = tags or ["answer"]
    question = f"Columns of df:\n{profile(table)}\n\n{job.REQUEST}\n\n"
    question += "" if tags else "Save any table or file that is asked for. "
    messages = [{"role": "system", "content": SYSTEM}, *EXAMPLE,
                {"role": "user", "content": f"{question}Set these variables: {', '.join(names)}"}]
    for _ in range(TRIES):
        reply = ask(messages)
        try:
            return job.finish(run(reply, table, tags))
        except Exception as error:
            complaint = f"{type(error).__name__}: {error!s:.300}\nWrite the whole code again, corrected."
            messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": complaint}]
    raise SystemExit(f"No code ran in {TRIES} tries.")


main()
