"""The Workflows page in Chromium, and what its editor does to a template's text."""

import json
import subprocess

import flows
from api import serve
from harness import until, write

ORDERS = """\
# Note 1
workflow: orders   # Note 2
version: 007
trigger: { type: manual, schema: {type: object, properties: {amount: {type: number}}} }
max_handoffs: 5

steps:
  - step: total
    set:
      # Note 3
      gross: ${trigger.amount * 1.10}    # Note 4

  # Note 5
  - step: sign
    when: >
      total.gross > 100
      AND 'total' <> ''
    ask: 'Sign for ${total.gross}?'
    retries: 2   # Note 6

# Note 7
"""


def test_random_edits_keep_values_and_comments(tmp_path):
    flush = ORDERS.replace("\n  ", "\n")
    texts = [ORDERS, flush, json.dumps({"workflow": "a", "steps": [{"step": "b", "ask": "c"}]}, indent=1),
             *(path.read_text() for path in flows.EXAMPLES.glob("*_*.yaml"))]
    bundle = tmp_path / "edits.cjs"
    subprocess.run([flows.ROOT / "web/node_modules/.bin/esbuild", "--bundle", "--platform=node",
                    f"--outfile={bundle}", flows.ROOT / "tests/scenarios/workflow_edits.js"], check=True)
    done = subprocess.run(["node", bundle], input=json.dumps(texts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all("version: 007\n" in text for text in json.loads(done.stdout)[:6])


def card(page, name):
    return page.locator(".react-flow__node", has=page.get_by_text(name, exact=True))


def test_the_editor_changes_only_what_was_edited(workspace, panel):
    path = workspace.path / "workflows/orders.yaml"
    write(path, ORDERS)
    page = panel.open(serve(workspace), "/workflows")
    page.get_by_role("link", name="orders").click()

    link = {"x": 124, "y": -19}
    page.get_by_role("button", name="Notify").drag_to(card(page, "sign"), target_position=link, force=True)
    panel.expect(page.get_by_role("status").get_by_text("1 mistake")).to_be_visible()
    page.get_by_label("Message").fill("Got: ${total.gross}")

    card(page, "total").focus()
    page.keyboard.press("Enter")
    panel.expect(page.get_by_label("Name").first).to_be_focused()
    page.keyboard.type("sum")
    page.keyboard.press("Enter")
    panel.expect(page.get_by_text("No mistakes")).to_be_visible()
    page.keyboard.press("Control+s")
    panel.expect(page.get_by_text("The workflow is saved.")).to_be_visible()
    assert path.read_text() == (
        ORDERS.replace("step: total", "step: sum").replace("${total.", "${sum.")
        .replace("total.gross > 100\n      AND", "sum.gross > 100 AND")
        .replace("  # Note 5", '  - step: notify_1\n    notify: "Got: ${sum.gross}"\n\n  # Note 5'))

    card(page, "sum").locator(".source").drag_to(card(page, "sign").locator(".target"))
    card(page, "notify_1").click()
    page.keyboard.press("Delete")
    path.write_text(ORDERS)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Overwrite it").click()
    until(lambda: "requires: [sum]" in path.read_text())
    assert "notify_1" not in path.read_text()


def test_an_operator_runs_a_workflow_and_watches_it_move(workspace, panel):
    write(workspace.path / "workflows/orders.yaml", ORDERS)
    api = serve(workspace)
    api.post("/api/accounts", {"name": "ann", "kind": "operator", "workflows": ["orders"],
                               "password": "a long secret"})
    page = panel.open_as(api, "ann", "a long secret", "/workflows/orders", size="phone", language="zh")
    page.get_by_role("button", name="运行").click()
    panel.expect(page.get_by_role("button", name="保存")).to_have_count(0)
    page.get_by_label("amount").fill("250")
    page.keyboard.press("Enter")
    panel.expect(page.get_by_role("region", name="sign").get_by_text("等待中")).to_be_visible()
    workspace.cadre("approve", workspace.cadre("approvals", "--json", expect=None).json["approvals"][0]["id"])
    panel.expect(page.get_by_role("region", name="已完成").get_by_text("250", exact=True)).to_be_visible()


def test_a_new_workflow_gets_a_field_mapping(workspace, panel):
    page = panel.open(serve(workspace), "/workflows")
    page.get_by_role("button", name="New workflow").first.click()
    page.get_by_label("Name").fill("order intake")
    page.keyboard.press("Enter")
    page.get_by_role("tab", name="Field mapping").click()
    page.get_by_role("button", name="Add a company").click()
    page.get_by_role("textbox", name="Company").fill("Acme")
    page.keyboard.press("Enter")
    for column, text in {"object": "order", "field": "order_id", "Acme": "bill_no"}.items():
        page.get_by_label(f"{column} 1").fill(text)
    page.get_by_role("button", name="Save the mapping").click()
    page.get_by_role("button", name="Save", exact=True).click()
    until(lambda: "company: Acme" in (workspace.path / "workflows/order_intake.yaml").read_text())
    assert "order,order_id,bill_no" in (workspace.path / "workflows/order_intake-fields.csv").read_text()
    workspace.cadre("workflow", "check")
