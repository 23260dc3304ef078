"""The shipped workflows against the demo ERP."""

import csv
import json
import sys

from flows import EXAMPLES, ROOT, example, install_examples, run, waiting
from harness import CADRE, FAILED, WAITING, write
from scripted import say
from team import last_said

PARTS = {"street": "88 Keyuan Road", "city": "Shenzhen", "province": "Guangdong"}
ORDER = "order_fulfillment"


def sure(**answer):
    return say({**answer, "uncertainty": "low"})


def test_an_order_goes_from_stock_to_shipment(workspace):
    erp = install_examples(workspace)
    model = workspace.model([sure(**{**PARTS, "province": "Canton"}), sure(**PARTS)])
    order = waiting(workspace, example("order"), name=ORDER)
    assert "Canton is not a province" in last_said(model.chats[1])
    assert erp("SELECT order_id, sku, quantity FROM purchases") == [("SO-1001", "VALVE-10", 160)]
    assert erp("SELECT * FROM shipments") == []
    [shown] = workspace.cadre("approvals", "--json").json["approvals"]
    assert shown["arguments"] == {
        "order_id": "SO-1001",
        "customer_name": "Li Wei",
        "phone": "13800138000",
        **PARTS,
    }
    order.approve()
    assert erp("SELECT cust_name, phone, province FROM shipments") == [("Li Wei", "13800138000", "Guangdong")]
    seen = json.dumps(model.chats) + order.journal.read_text() + order.result.stdout + order.result.stderr
    assert "Li Wei" not in seen and "13800138000" not in seen

    workspace.cadre("workflow", "audit", order.name, "--output", "audit.csv")
    with open(workspace.path / "audit.csv", encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    calls = {row["name"]: row for row in rows if row["action"] == "call"}
    assert rows[0]["action"] == "start" and rows[0]["started_by"] and rows[-1]["status"] == "done"
    assert json.loads(calls["request_purchase"]["arguments"])["quantity"] == 160
    assert (
        json.loads(calls["query_stock"]["result"])["available"] == 40 and calls["query_stock"]["ms"].isdigit()
    )
    assert (
        calls["create_shipment"]["approver"] == rows[0]["started_by"] and not calls["query_stock"]["approver"]
    )
    entries = workspace.cadre("workflow", "audit", "--role", "production_worker", "--json").json["entries"]
    assert [entry["name"] for entry in entries] == ["create_production_task", "get_production_task"]


def test_a_wrong_amount_undoes_the_order_and_calls_no_model(workspace):
    erp = install_examples(workspace)
    order = waiting(workspace, example("order", sum_amount=99, **PARTS), name=ORDER).approve(expect=FAILED)
    assert "the total is 99, but the items come to 2500" in order.reason and order.last["usage"]["calls"] == 0
    assert [call["arguments"]["kind"] for call in order.events("call", tool="cancel")] == [
        "shipments",
        "production",
        "purchases",
    ]
    assert "--fresh" in workspace.cadre("retry", order.name, expect=FAILED).stderr
    for table in "purchases", "production", "shipments":
        assert erp(f"SELECT order_status, cancellations FROM {table}") == [("cancelled", 1)]


def test_another_company_needs_only_another_sheet(workspace):
    erp = install_examples(workspace, "Company B")
    rows = [line.split(",") for line in (EXAMPLES / "fields.csv").read_text().splitlines()]
    write(
        workspace.path / "workflows" / "fields.csv",
        "\ufeff" + "".join(f"{a},{b},{d}\r\n" for a, b, _, d in rows),
    )
    order = {
        "bill_no": "B-1",
        "contact_name": "王芳",
        "mobile": "13900139000",
        "material_code": "PUMP-200",
        "qty": 2,
        "unit_price": 5,
        "total_price": 10,
        "address": "浙江省杭州市文一西路969号",
        "province": "浙江省",
        "city": "杭州市",
        "street": "文一西路969号",
    }
    done = waiting(workspace, order, name=ORDER).approve()
    assert erp("SELECT bill_no, contact_name, state_code FROM shipments") == [("B-1", "王芳", "created")]
    assert erp("SELECT * FROM purchases") == [] and done.facts["check_stock"]["available"] == 500


def test_a_template_with_only_the_basic_keys_runs(workspace):
    erp = install_examples(workspace)
    write(
        workspace.path / "short.yaml",
        """
workflow: order_fulfillment
version: 1.0
trigger: {type: webhook, event: new_order_created}
steps:
  - {step: check_stock, agent: inventory_expert, tool: query_stock, on_fail: notify_human}
  - {step: schedule_production, agent: production_worker, tool: create_production_task,
     requires: [check_stock]}
  - {step: arrange_shipping, agent: logistics_worker, tool: create_shipment, requires: [schedule_production]}
  - {step: review_order, agent: quality_reviewer, check: verify_amount, on_fail: reject_and_notify}
""",
    )
    workspace.model([sure(**PARTS)])
    order = example("order", customer_name="Li Wei", total_amount=2500)
    del order["cust_name"]
    done = waiting(workspace, order, name="short.yaml").approve()
    assert erp("SELECT city FROM shipments") == [("Shenzhen",)] and done.last["version"] == "1.0"
    assert done.events("ended")[-1]["step"] == "review_order"


def test_a_ticket_is_sorted_and_its_reply_reviewed(workspace):
    erp = install_examples(workspace)
    write(
        workspace.path / "knowledge" / "refunds.md", "A refund for a cracked valve is paid within five days."
    )
    model = workspace.model(
        [
            sure(topic="refund"),
            sure(allowed=True),
            sure(text="We will send you two new pumps."),
            sure(reason="It promises pumps.", passed=False),
            sure(text="You will get a refund."),
            sure(reason="Fine.", passed=True),
        ]
    )
    waiting(workspace, example("ticket"), name="ticket_handling").approve()
    assert erp("SELECT queue FROM assignments") == [("refund",)]
    assert erp("SELECT email, text FROM replies") == [("ana@example.com", "You will get a refund.")]
    assert "within five days" in last_said(model.chats[1]) and "It promises pumps." in last_said(
        model.chats[4]
    )
    assert "13900139000" not in json.dumps(model.chats)


def test_posts_are_moderated_and_doubt_goes_to_a_person(workspace):
    erp = install_examples(workspace)
    workspace.model(
        lambda body: (
            say({"category": "abuse", "uncertainty": "high"})
            if "EARN" in last_said(body)
            else sure(category="ordinary")
        )
    )
    batch = run(workspace, example("posts"), name="content_moderation", expect=WAITING)
    assert batch.question["arguments"] == {"category": "abuse"} and erp("SELECT * FROM takedowns") == []
    batch.approve(category="spam")
    assert erp("SELECT post_id, category FROM takedowns") == [("P-2", "spam")]


def test_kill_9_neither_doubles_nor_loses_an_effect(tmp_path):
    sys.path.insert(0, str(ROOT / "bench" / "workflows"))
    import kills

    outcome = kills.run(CADRE, tmp_path, instances=30, kills=6, seed=1)
    assert outcome["faults"] == [] and outcome["kills"] == 6 and outcome["effects"] > 60
