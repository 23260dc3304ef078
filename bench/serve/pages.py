"""Times each page of the panel in Chromium, on a workspace and on ones 10 and 100 times larger.

CADRE=build/cadre /usr/bin/python3 bench/serve/pages.py FOLDER [--scales 1,10,100]

No model runs. The workspaces are kept in FOLDER, and made only if they are not there.
"""

import argparse
import importlib
import statistics
from pathlib import Path
from typing import Any

import corpus
from served import flows, harness

api, browser, spent = map(importlib.import_module, ("api", "browser", "spent"))

VISITS = 3
# Each page's address, and an element that it has only once its data is drawn.
PAGES = {
    "Board": ("/tasks", ".board-card"),
    "Board, searched": ("/tasks?q={word}", ".board-card"),
    "a task's steps": ("/tasks/{long}?tab=steps", ".step-link"),
    "a task's material": ("/tasks/material?tab=material", ".file-prose"),
    "Approvals": ("/approvals", ".question"),
    "Messages": ("/messages", ".mail"),
    "a project": ("/messages/project-001", ".mail"),
    "workflow editor": ("/workflows/long", ".flow-card"),
    "workflow instances": ("/workflows/held?tab=instances", ".flow-instance"),
    "Knowledge": ("/knowledge", ".knowledge-name"),
    "Usage": ("/usage", ".chart canvas"),
    "Digest": ("/digest", ".digest-run"),
}
VISIT = """async ([path, selector]) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const go = (to) => (history.pushState(null, "", to), dispatchEvent(new PopStateEvent("popstate")));
    go("/nowhere");
    await frame();
    await frame();
    const start = performance.now();
    go(path);
    for (; !document.querySelector(selector); await frame())
        if (performance.now() - start > 20000) throw new Error(`${path}: ${document.body.innerText}`);
    await frame();
    return performance.now() - start;
}"""


def add_records(workspace: Any, prose: corpus.Prose, scale: int) -> None:
    calls = 1000 * scale
    spent.write_journal(workspace, *(
        spent.spent(29 * (calls - at) / calls, f"task-{at // 10 + 1:03}", f"role-{at % 6}", "engine", 900, 90,
                    800)
        for at in range(calls)
    ))
    for number in range(10 * scale):
        harness.write(workspace.path / "knowledge" / f"{number}.md", prose.sentence(50))


def add_instances(workspace: Any, scale: int) -> None:
    steps = ({"step": f"step_{at}", "set": {"place": at}} for at in range(5 * scale))
    flows.template(workspace, *steps, name="long")
    flows.template(workspace, {"step": "sign", "ask": "Sign?"}, name="held")
    client = api.serve(workspace)
    client.description = None
    flows.closed(workspace, client.post("/api/workflows/long/instances", {})["task"])
    for _ in range(10 * scale):
        client.post("/api/workflows/held/instances", {"fresh": True})
    harness.until(lambda: client.get("/api/approvals", limit=0)["total"] == 10 * scale)


def make(folder: Path, scale: int) -> None:
    prose = corpus.Prose()
    with harness.Workspace(folder) as workspace:
        add_records(workspace, prose, scale)
        workspace.model(lambda _: "Written.")
        corpus.add_projects(workspace, prose, scale, 1000)
        corpus.add_tasks(workspace, prose, 100 * scale)
        workspace.task("Read.", {f"{at}.md": prose.sentence(50) for at in range(10 * scale)}, "material")
        add_instances(workspace, scale)


def measure(folder: Path, chromium: Any) -> dict[str, float]:
    """The first visit to a page is left out, as it fills the server's caches."""
    names = {"word": corpus.Prose().words[0], "long": next(folder.glob("tasks/long-*")).name}
    with harness.Workspace(folder) as workspace, browser.Panel(chromium) as panel:
        page = panel.open(api.serve(workspace), "/nowhere")
        page.locator(".shell").wait_for()
        times = {
            title: [page.evaluate(VISIT, [path.format(**names), mark]) for _ in range(1 + VISITS)]
            for title, (path, mark) in PAGES.items()
        }
        assert not panel.faults, panel.faults
    return {title: statistics.median(each[1:]) for title, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scales", default="1,10,100")
    options = parser.parse_args()
    folders = {int(scale): options.folder.resolve() / scale for scale in options.scales.split(",")}
    for scale, folder in folders.items():
        if not folder.exists():
            make(folder, scale)
    with browser.launch() as chromium:
        columns = [measure(folder, chromium) for folder in folders.values()]
    for title in PAGES:
        print(f"| {title} |", *(f"{column[title]:.0f} |" for column in columns))


if __name__ == "__main__":
    main()
