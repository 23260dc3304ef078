"""The Accounts page, and what a browser lets other people's pages and files do."""

from api import serve
from harness import write

PAGE = """<p id="said">plain</p><script>
const tried = (what) => { try { return what() } catch { return "refused" } };
fetch("/api/me").then(() => "read", () => "refused").then((api) => said.textContent =
  [api, tried(() => document.cookie), tried(() => parent.document.title), tried(() => localStorage.length)]);
</script>"""


def test_an_admin_adds_an_account_that_then_signs_in_and_is_removed(workspace, panel):
    api = serve(workspace)
    page = panel.open(api, "/accounts")
    page.get_by_role("button", name="Add account").click()
    page.get_by_label("Name").fill("ann")
    page.get_by_label("writer").check()
    page.get_by_label("Password").fill("short")
    page.keyboard.press("Enter")
    panel.expect(page.get_by_role("dialog")).to_contain_text("8 to 256")
    page.get_by_label("Password").fill("long enough")
    page.keyboard.press("Enter")
    panel.expect(page.get_by_role("region", name="ann")).to_contain_text("writer")

    page.get_by_role("button", name="New API token for ann").click()
    page.get_by_label("What it is for").fill("editor")
    page.keyboard.press("Enter")
    token = page.get_by_role("textbox", name="API token").input_value()
    program = api.other(Authorization=f"Bearer {token}")
    assert [model["id"] for model in program.get("/v1/models")["data"]] == ["writer"]
    page.keyboard.press("Escape")

    ann = panel.open_as(api, "ann", "long enough", "/accounts")
    ann.get_by_role("button", name="Change password").click()
    ann.get_by_label("Present password").fill("long enough")
    ann.get_by_label("New password").fill("longer still")
    ann.keyboard.press("Enter")
    panel.expect(ann.get_by_text("Your password is changed.")).to_be_visible()

    page.get_by_role("button", name="Delete ann").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    panel.expect(page.get_by_role("region", name="ann")).to_have_count(0)
    program.get("/api/me", expect=401)
    panel.expect(ann.locator("[autocomplete=username]")).to_be_visible()


def test_a_delivered_page_runs_only_in_a_frame_and_reaches_nothing(workspace, panel):
    write(workspace.task("Make a page.").path / "outbox" / "a.html", PAGE)
    address = "/api/tasks/task-001/files/outbox/a.html"
    page = panel.open(serve(workspace), "/accounts")
    embed = "(src) => document.body.append(Object.assign(document.createElement('iframe'), {src}))"
    page.evaluate(embed, address)
    panel.expect(page.frame_locator("iframe").locator("#said")).to_have_text(
        "refused,refused,refused,refused"
    )
    page.goto(address)
    assert page.locator("#said").text_content() == "plain"
    assert all("Content Security Policy" in fault for fault in panel.faults)
    panel.faults.clear()
