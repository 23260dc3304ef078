"""References, charts, and the check on the figures and quotations that a model types."""

import zipfile
from xml.etree import ElementTree

import pytest
from harness import FAILED
from scripted import SMALL, call, say
from team import run_plan, step, team, writes

FILES = {
    "sales.csv": "区域,amount\n华东,1200.50\n华北,300\n华东,34\n",
    "talk.txt": "Host: Welcome back.\nGuest: Deliveries arrive late every single Monday.\n"
                "Guest: Prices are fair.\n",
}


def report(text):
    return [call("write", path="outbox/report.md", content=text), say("See the report.")]


def deliver(workspace, script, **options):
    model = workspace.model(script, **options)
    task = workspace.task("Describe the business.", FILES)
    return model, task


def test_references_insert_exact_words_and_values(workspace):
    text = ("Total {{sql SELECT sum(amount) FROM sales}}.\n\n{{sql SELECT 区域 FROM sales LIMIT 2}}\n\n"
            "{{quote inbox/talk.txt:2}} {{quote talk.txt: prices are}} {{other}}")
    _, task = deliver(workspace, report(text))
    task.run("--role", "writer")
    assert task.outbox()["report.md"] == (
        "Total 1534.5.\n\n| 区域 |\n| --- |\n| 华东 |\n| 华北 |\n\n"
        "“Deliveries arrive late every single Monday.” (Guest, talk.txt, line 2) "
        "“Prices are fair.” (Guest, talk.txt, line 3) {{other}}")


@pytest.mark.parametrize("reference", ["{{quote inbox/talk.txt:99}}", "{{quote ../../config.toml:1}}",
                                       "{{sql SELECT nothing FROM sales}}", "{{sql DELETE FROM sales}}"])
def test_a_bad_reference_writes_nothing(workspace, reference):
    task = workspace.task("Anything.", FILES)
    assert reference in task.tool("write", path="outbox/a.md", content=reference, expect=FAILED).stderr
    assert task.outbox() == {}


@pytest.mark.parametrize("text", [
    "The largest sale was 1,200.50, or about 1.2 thousand.",
    "One guest said “deliveries arrive late … single Monday”.",
    "1. There are 2 regions.\n12. See talk.txt:2, line 44, and `x = 99`.",
])
def test_what_the_material_bears_out_passes(workspace, text):
    model, task = deliver(workspace, report(text))
    task.run("--role", "writer")
    assert task.outbox()["report.md"] == text and len(model.chats) == 2


def test_a_computed_figure_passes(workspace):
    query = call("sql", query="SELECT sum(amount), 1234.5 / sum(amount) FROM sales")
    _, task = deliver(workspace, [query, *report("Sales were 1,534.50, of which 80.4% in the east.")])
    task.run("--role", "writer")
    assert "unverified" not in task.outbox()["report.md"]


def test_an_invention_goes_back_and_is_then_marked(workspace):
    text = "Sales were 9,999. A guest said “the staff are always rude to me”."
    model, task = deliver(workspace, report(text) + [say("See the report.")])
    task.run("--role", "writer")
    assert "9,999; “the staff are always rude to me”" in model.chats[2]["messages"][1]["content"]
    assert task.outbox()["report.md"] == (
        "Sales were 9,999 [unverified]. A guest said “the staff are always rude to me” [unverified].")
    assert "9,999" in task.view()["notes"][0]


@pytest.mark.parametrize("laundering", [call("sql", query="SELECT 9999"),
                                        call("run_python", code="print(9999)"),
                                        call("read", path="outbox/report.md")])
def test_repeating_a_figure_through_a_tool_proves_nothing(workspace, laundering):
    writing, ending = report("Sales were 9999.")
    _, task = deliver(workspace, [writing, laundering, ending, ending])
    task.run("--role", "executor")
    assert task.outbox()["report.md"] == "Sales were 9999 [unverified]."


def test_a_typed_table_of_invented_numbers_fails(workspace):
    table = call("write", path="outbox/totals.csv", content="区域,amount\n华东,5000\n")
    _, task = deliver(workspace, [table, say("Ready."), say("Ready."), say("Ready.")])
    assert "5000" in task.run("--role", "executor", expect=FAILED).stderr


def test_a_small_models_invented_total_fails(workspace):
    _, task = deliver(workspace, lambda _: say("The total is 9999."), llama=True, n_params=SMALL)
    assert "9999" in task.run("--role", "executor", expect=FAILED).stderr


def test_work_with_no_material_is_not_held_to_any(workspace):
    workspace.model([say("Water boils at 100 degrees.")])
    assert workspace.task("A fact?").run("--role", "writer").stdout == "Water boils at 100 degrees.\n"


def test_a_chart_never_draws_an_unreadable_cell_as_zero(workspace):
    task = workspace.task("Anything.", {"t.csv": "shop,n\n" + "a,1\n" * 30 + "b,2\nb,abc\n"})
    query = "SELECT shop, sum(n * 2) FROM t {} GROUP BY 1"
    refused = task.tool("chart", kind="bar", query=query.format(""), output="outbox/c.svg", expect=FAILED)
    assert "could not be read" in refused.stdout + refused.stderr
    task.tool("chart", kind="bar", query=query.format("WHERE typeof(n) != 'text'"), output="outbox/c.svg")
    assert (task.path / "outbox" / "c.svg").exists()


def test_a_chart_goes_into_html_and_word(workspace):
    task = workspace.task("Anything.", FILES)
    task.tool("chart", kind="bar", query="SELECT 区域, sum(amount) FROM sales GROUP BY 1",
              output="outbox/c.svg")
    assert {"华东", "华北"} <= set(ElementTree.parse(task.path / "outbox" / "c.svg").getroot().itertext())
    for name in "page.html", "page.docx":
        task.tool("write", path=f"outbox/{name}", content="# 销售 <script>\n\n![chart](c.svg)\n")
    page = (task.path / "outbox" / "page.html").read_text()
    assert "data:image/svg+xml" in page and "<script>" not in page
    assert "销售" in zipfile.ZipFile(task.path / "outbox" / "page.docx").read("word/document.xml").decode()


@pytest.mark.parametrize("text", [
    "销售额9999元来自sales.csv。", "见https://a.example/x，销售额9999元。", "## 85% of guests left",
    "Sales were USD9999.", "销售额达5千万。", "Sales rose 7 percent.",
    "He said ‘the staff aren’t ever kind to me’.", "他说『服务员的态度一直非常恶劣』。",
    "He said “we were happy … with the service”.",
])
def test_an_invention_is_found_however_it_is_written(workspace, text):
    workspace.model(report(text) + [say("See the report.")])
    far_apart = "We were happy at first.\n" + "Then time went by.\n" * 60 + "Down with the service."
    task = workspace.task("Describe the business.", {**FILES, "long.txt": far_apart})
    task.run("--role", "writer")
    assert task.outbox()["report.md"].count("[unverified]") == 1


def test_a_figure_may_take_its_unit_from_the_heading(workspace):
    text = "Profit was 3500万元, not 3500亿元, and 80 percent came late."
    workspace.model(report(text) + [say("See the report.")])
    task = workspace.task("Describe the business.", {"profit.csv": "区域,利润(万元),late\n华东,3500,0.804\n"})
    task.run("--role", "writer")
    assert task.outbox()["report.md"] == text.replace("亿", "亿 [unverified]")


def test_what_one_step_left_unverified_is_no_source_for_the_next(workspace):
    text = "Sales were 9999. A guest said “the staff are always rude to me”."
    _, task = deliver(workspace, team({"Do a.": writes("a.md", text), "Do b.": writes("b.md", text)}))
    run_plan(task, [step("a"), step("b", after=["a"])])
    assert task.outbox()["b.md"].count("[unverified]") == 2


def test_a_revision_does_not_clear_a_mark(workspace):
    _, task = deliver(workspace, lambda _: say("Sales were 9999."))
    task.run("--role", "writer")
    workspace.cadre("revise", task.name, "Shorter.")
    assert task.outbox() == {"answer.md": "Sales were 9999 [unverified].\n"}


@pytest.mark.parametrize("place, quoted", [
    ("talk.txt:2", "“" + "we all like it and " * 6 + "so on” (Al, talk.txt, line 2)"),
    ("talk.txt: I hate", "“Bo: I hate it.” (talk.txt, line 3)"),
    ("wrapped.txt:2", "“我们认为这个产品的价格实在是太高了所以很多客户都不愿意购买。” (wrapped.txt, line 1)"),
])
def test_a_quotation_keeps_to_its_speaker_and_survives_wrapping(workspace, place, quoted):
    task = workspace.task("Anything.", {
        "talk.txt": "Al: hi\nAl: " + "we all like it and " * 6 + "so on\nBo: I hate it.\n",
        "wrapped.txt": "我们认为这个产品的价格实在是太高了所以很多客户都\n不愿意购买。\n"})
    task.tool("write", path="outbox/a.md", content="{{quote %s}}" % place)
    assert task.outbox()["a.md"] == quoted


@pytest.mark.parametrize("name, content, kept", [
    ("a.html", "**Sales** 9999 of {{sql SELECT 1 + 1}}.\n\n![chart](c.svg)\n", "data:image/svg+xml"),
    ("a.docx", "**Sales** 9999 of {{sql SELECT 1 + 1}}.\n\n![chart](c.svg)\n", "<w:drawing"),
    ("a.html", "<style>p{top:77px}</style><p>Sales 9999 of 2.</p><img width='640' src='c.svg'>", "'640' src"),
])
def test_marking_keeps_a_documents_pictures(workspace, name, content, kept):
    chart = call("chart", kind="bar", query="SELECT 区域, amount FROM sales", output="outbox/c.svg")
    writing = call("write", path=f"outbox/{name}", content=content)
    _, task = deliver(workspace, [chart, writing, say("Ready."), say("Ready.")])
    task.run("--role", "executor")
    path = task.path / "outbox" / name
    text = zipfile.ZipFile(path).read("word/document.xml").decode() if "docx" in name else path.read_text()
    assert kept in text and text.count("[unverified]") == 1 and " of 2." in text
