"""The first start, and the Usage, Knowledge and Digest pages, in Chromium."""

import re

import flows
from api import serve
from hub import Hub
from scripted import SMALL, Hold, say
from spent import spent, write_journal


def test_the_first_start_leads_to_a_finished_example(workspace, panel):
    hub = Hub(workspace)
    hub.hold = Hold()
    workspace.server(llama=True, n_params=SMALL).install_engine(workspace.path / "bin")
    workspace.configure("engine", server_path="bin/llama-server")
    page = panel.open(serve(workspace))
    page.get_by_label("简体中文").check()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="更多选择").click()
    page.get_by_label("qwen3-4b").check()
    page.get_by_role("button", name="下载").click()
    panel.expect(page.get_by_text(re.compile(r"[1-9].* / 100 KB"))).to_be_visible()
    hub.hold.release()
    page.get_by_label("写作团队").check()
    page.get_by_role("button", name="继续").click()
    page.get_by_role("button", name="运行示例").click()
    page.wait_for_url("**/tasks/task-001")
    assert flows.closed(workspace, "task-001") == "done"
    assert "写作团队" in (workspace.path / "team.md").read_text()
    assert "销售" in (workspace.path / "tasks/task-001/inbox/request.md").read_text()


def test_usage_and_the_digest_follow_the_work(workspace, panel):
    workspace.model([say({"text": "Hello.", "uncertainty": "low"})])
    flows.template(workspace, {"step": "greet", "agent": "writer", "brief": "Greet."})
    write_journal(workspace, spent(2, "old", "executor", "cloud", 12_000, 300, 4000, cost=1.5))
    api = serve(workspace)
    page = panel.open(api, "/usage")
    panel.expect(page.get_by_role("region", name="By role")).to_contain_text("Executor12.3K")
    panel.expect(page.get_by_role("img", name="Tokens · By day").locator("canvas")).to_be_visible()
    task = api.post("/api/workflows/flow/instances", {})["task"]
    panel.expect(page.get_by_role("link", name=task)).to_be_visible()
    page.get_by_role("tab", name="Cost").click()
    panel.expect(page.get_by_role("region", name="By model")).to_contain_text("cloud1.50")
    page.get_by_role("link", name="Digest").click()
    panel.expect(page.get_by_role("link", name=task)).to_contain_text("Hello.")


def test_a_document_is_uploaded_found_and_read(workspace, panel):
    page = panel.open(serve(workspace), "/knowledge")
    files = {"travel.md": b"# Travel\n\nA hotel may cost <b>140</b> euros.\n", "broken.docx": b"\0\1"}
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()])
    panel.expect(page.get_by_role("alert")).to_contain_text("broken.docx")
    panel.expect(page.get_by_role("table")).to_contain_text("travel.md")
    page.get_by_role("searchbox").fill("hotel")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="line 3").click()
    panel.expect(page.get_by_role("dialog").locator("[data-marked=true]")).to_contain_text("cost <b>140</b>")
