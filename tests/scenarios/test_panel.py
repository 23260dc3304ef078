"""The shell, the Board, the task page and Approvals, in Chromium."""

import re

from api import serve
from flows import System, fields, template, waiting
from harness import until, write
from scripted import Hold, call, say
from team import held, step, team, run_plan, writes

DROP = """([name, text]) => {
    const data = new DataTransfer();
    data.items.add(new File([text], name));
    return data;
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".task-facts").get_by_role("status")


def test_a_task_goes_from_a_dropped_file_to_a_traced_deliverable(workspace, panel):
    hold = Hold()
    memo = "# Visits\n\n{{quote inbox/访谈.txt:3}}\n\nThere were 4,210 visits."
    first, last = writes("memo.md", memo)
    workspace.model(team({"Write the memo.": [first, held(last, hold)]}))
    page = panel.open(serve(workspace))
    page.get_by_role("link", name="Go to the board").click()
    panel.expect(page.get_by_text("No tasks yet")).to_be_visible()
    notes = "We had 4210 visits.\n\nThe reading room closes far too early.\n"
    page.dispatch_event(".board-drop", "drop",
                        {"dataTransfer": page.evaluate_handle(DROP, ["访谈.txt", notes])})
    page.get_by_label("Request").fill("Sum up the interview.")
    page.get_by_label("Show me the plan first").check()
    page.get_by_label("Request").press("Control+Enter")

    button(page, "Edit the plan").click()
    page.get_by_label("Brief").fill("Write the memo.")
    page.get_by_label("Writes").fill("memo.md")
    button(page, "Save").click()
    panel.expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("under outbox/")
    page.get_by_label("Writes").fill("outbox/memo.md\n")
    button(page, "Save").click()
    panel.expect(page.locator(".plan")).to_contain_text("Write the memo.")
    button(page, "Run this plan").click()
    panel.expect(page.get_by_text("Executor is working on")).to_be_visible()
    panel.expect(page.get_by_role("article")).to_contain_text("Draft")
    hold.release()
    panel.expect(status(page)).to_have_text("Done")
    panel.expect(page.get_by_role("article")).not_to_contain_text("Draft")

    # The browser may say late that a dialog has closed, so Escape must not wait for that.
    page.evaluate("addEventListener('close', (event) => event.stopPropagation(), true)")
    for claim, line in [("4,210", "We had 4210"), ("closes far", "The reading room"),
                        ("line 3", "The reading")]:
        page.get_by_role("button", name=claim).press("Enter")
        panel.expect(page.get_by_role("dialog").locator("[data-marked=true]")).to_contain_text(line)
        page.keyboard.press("Escape")
        panel.expect(page.locator("dialog")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == (workspace.path / "tasks/task-001/outbox/memo.md").read_text()

    page.locator(".graph-step[title=work]").click()
    page.get_by_role("tab", name="Prompts and calls").click()
    page.locator("summary", has_text="Prompt").first.click()
    panel.expect(page.locator(".events")).to_contain_text("Write the memo.")
    page.get_by_role("tab", name="Changes").click()
    panel.expect(page.locator(".diff [data-tone=success]").first).to_have_text("+# Visits")


def test_a_task_is_cancelled_retried_redone_and_revised_on_a_phone_in_chinese(workspace, panel):
    hold = Hold()
    model = workspace.model([held(say("不会送达。"), hold), say("第一版。"), say("第二版。"), say("第三版。")])
    api = serve(workspace)
    api.post("/api/tasks", {"request": "写一句问候。", "role": "writer"})
    page = panel.open(api, "/approvals", size="phone", language="zh", theme="dark")
    button(page, "菜单").click()
    page.get_by_role("dialog").get_by_role("link", name="看板").click()
    page.get_by_role("region", name="进行中").get_by_text("写一句问候。").click()
    hold.wait()
    button(page, "取消任务").click()
    with api.events() as events:
        button(page, "停止任务").click()
        events.until(type="settled")
    hold.release()
    button(page, "重试").click()
    panel.expect(page.get_by_role("article")).to_contain_text("第一版。")
    page.locator(".graph-step[title=work]").click()
    button(page, "重做这一步").click()
    button(page, "重做").click()
    panel.expect(page.locator(".report")).to_contain_text("第二版。")
    button(page, "修改").click()
    page.get_by_label("需要修改什么？").fill("再短一些。")
    page.get_by_role("dialog").get_by_role("button", name="修改").click()
    panel.expect(page.locator(".report")).to_contain_text("第三版。")
    assert "再短一些。" in str(model.chats[-1])
    assert page.evaluate("[...document.querySelectorAll('html, .frame-body')]"
                         ".every((box) => box.scrollWidth <= box.clientWidth)")


def test_an_operator_edits_and_approves_a_call_that_a_viewer_only_sees(workspace, panel):
    system = System(workspace)
    template(workspace, {"step": "pay", "tool": "pay", "args": {"sum": 900}},
             tools={"pay": system.tool("/pay", "approval", schema=fields(sum={"type": "integer"}))})
    waiting(workspace)
    api = serve(workspace)
    api.post("/api/accounts",
             {"name": "ann", "kind": "operator", "workflows": ["flow"], "password": "ann's own words"})
    api.post("/api/accounts", {"name": "val", "kind": "viewer", "password": "val's own words"})
    viewer = panel.open_as(api, "val", "val's own words", "/approvals")
    panel.expect(viewer.get_by_text("This account cannot answer it.")).to_be_visible()
    page = panel.open_as(api, "ann", "ann's own words")
    panel.expect(page.get_by_role("region", name="Waiting")).to_contain_text("Needs an answer")
    panel.expect(button(page, "New task")).to_have_count(0)
    page.get_by_role("link", name="Approvals 1").click()
    button(page, "Edit the call").click()
    page.get_by_label("Arguments, as JSON").fill('{"sum": 90}')
    button(page, "Approve as edited").click()
    panel.expect(viewer.get_by_text("Nothing is waiting for you")).to_be_visible()
    until(lambda: system.requests)
    assert [request["body"] for request in system.requests] == [{"sum": 90}]
    button(page, "Sign out").click()
    panel.expect(page.get_by_role("heading", name="Sign in to Cadre")).to_be_visible()


def test_what_people_and_models_wrote_runs_nowhere_but_in_its_own_frame(workspace, panel):
    outside = System(workspace)
    markup = (f"<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>\n\n"
              f"![far]({outside.url}/a.png) ![near](//{outside.url[7:]}/b.png) [go](javascript:alert(1))")
    script = ("try { parent.document.title = 'run' } catch { document.body.append('kept apart') }"
              "fetch('/api/me').catch(() => document.body.append(', offline'))")
    workspace.model(team({"Do a.": [call("write", path="outbox/a.html",
                                         content=f"<p></p><script>{script}</script>"),
                                    *writes("a.md", markup)]}))
    task = workspace.task(markup, files={"<b>x<b>.csv": "<i>a</i>,b\n<script>1</script>,2\n"})
    run_plan(task, [step("a")])
    page = panel.open(serve(workspace), f"/tasks/{task.name}")
    panel.expect(page.get_by_role("article")).to_contain_text("<script>document.title='run'</script>")
    assert page.locator("main img, main script, main a[href^=javascript]").count() == 0
    page.get_by_role("tab", name="Material").click()
    panel.expect(page.get_by_role("cell", name="<script>1</script>")).to_be_visible()
    assert not panel.faults
    write(task.path / "inbox/far.md", "![up](inbox/../../../../events) ![on](../outbox/./c.png)")
    page.goto(f"/tasks/{task.name}?file=inbox/far.md")
    for name, path in {"up": "events", "on": "outbox/c.png"}.items():
        panel.expect(page.locator(f"[alt={name}]")).to_have_attribute("src",
                                                                      f"/api/tasks/{task.name}/files/{path}")
    page.goto(f"/tasks/{task.name}?file=outbox/a.html")
    panel.expect(page.frame_locator("iframe").locator("body")).to_contain_text("kept apart, offline")
    assert page.title() == f"{task.name} · Cadre" and not outside.requests
    panel.faults.clear()  # the frame's own refusal


def test_the_shell_works_by_keyboard_remembers_choices_and_outlasts_a_restart(workspace, panel):
    workspace.model([say("Three.")])
    workspace.task("Count the walruses.").run("--role", "writer")
    workspace.task("统计各地区的销售额。")
    api = serve(workspace)
    page = panel.open(api)
    panel.expect(page.locator(".board-card")).to_have_count(2)
    page.get_by_role("link", name="销售").press("ArrowRight")
    panel.expect(page.get_by_role("link", name="walruses")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("walr")
    panel.expect(page.locator(".board-card")).to_have_text([re.compile("walruses")])
    page.keyboard.press("Control+k")
    page.keyboard.type("销售")
    page.get_by_role("dialog").get_by_text("task-002").wait_for()
    page.keyboard.press("Enter")
    panel.expect(page.get_by_role("heading", name="统计各地区的销售额。")).to_be_visible()
    page.go_back()
    panel.expect(page.get_by_role("searchbox")).to_have_value("walr")

    for name in ("Theme: as the system", "Theme: light", "中文"):
        button(page, name).click()
    page.goto("/tasks")
    panel.expect(page.locator("html[lang=zh-CN][data-theme=dark] h1")).to_have_text("看板")
    api.server.terminate()
    api.server.finish()
    panel.expect(page.locator(".banners")).to_contain_text("连接已断开")
    workspace.task("Added meanwhile.")
    serve(workspace, api.server.port)
    panel.expect(page.locator(".board-card")).to_have_count(3)
    write(workspace.path / "config.toml", "[teem]\n")
    panel.expect(page.locator(".banners")).to_have_text(re.compile("^最近对设置的修改未生效.*teem"))
