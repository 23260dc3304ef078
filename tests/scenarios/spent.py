"""Entries of the workspace journal, as model calls leave them."""

import json
from datetime import datetime, timedelta, timezone

from harness import write


def spent(days_ago, task, role, model, prompt, generated, ms, **more):
    time = datetime.now(timezone.utc) - timedelta(days=days_ago)
    return {"time": time.isoformat(), "type": "spent", "task": task, "role": role, "model": model, "ms": ms,
            "usage": {"prompt": prompt, "cached": prompt // 2, "generated": generated, **more}}


def write_journal(workspace, *entries):
    header = {"time": entries[0]["time"], "type": "journal", "format": 1, "id": "test"}
    lines = [json.dumps({"seq": seq, **entry}) + "\n" for seq, entry in enumerate([header, *entries], 1)]
    write(workspace.path / "logs/journal.jsonl", "".join(lines))
