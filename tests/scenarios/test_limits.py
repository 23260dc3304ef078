"""Each input past its limit in docs/limits.md is refused, with the cause, under a cap on memory and time."""

import io
import json
import os
import resource
import zipfile

import pytest
from harness import BAD_INPUT, CADRE, DONE, FAILED, write
from outside import Site, stub_server

MIB = 1 << 20
MEMORY_MIB, CPU_SECONDS = 600, 20
IS_SANITIZED = CADRE.exists() and b"__asan_init" in CADRE.read_bytes()
SLOW = pytest.mark.skipif(not os.environ.get("CADRE_SLOW_TESTS"),
                          reason="it takes seconds, or hundreds of MiB")


def capped(workspace, *words, expect, memory_mib=MEMORY_MIB):
    """What a command printed. ASan reserves terabytes, so it has to watch the memory itself."""
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * MIB, memory_mib * MIB))

    options = workspace.environment.get("ASAN_OPTIONS", "") + f":hard_rss_limit_mb={2 * memory_mib}"
    result = workspace.cadre(*words, expect=expect, preexec_fn=cap,
                             env={**workspace.environment, "ASAN_OPTIONS": options})
    return result.stdout + result.stderr


def put(path, content):
    """A number is the size of a file that takes no room."""
    write(path, b"" if isinstance(content, int) else content())
    if isinstance(content, int):
        os.truncate(path, content)


def office(main, page="<a/>"):
    def links(*targets):
        return "<r>%s</r>" % "".join(f"<Relationship Id='p' Type='x/officeDocument' Target='{target}'/>"
                                     for target in targets)

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, text in {"_rels/.rels": links("main.xml"), "_rels/main.xml.rels": links("page.xml"),
                           "main.xml": main, "page.xml": page}.items():
            package.writestr(name, text)
    return packed.getvalue()


def workbook(rows, sheets=1):
    return office("<w xmlns:r='r'>" + "<sheet name='S' r:id='p'/>" * sheets + "</w>", f"<s>{rows}</s>")


def numbered(pattern, count):
    return "".join(pattern.replace("#N", str(number)) for number in range(count))


def cases(*rows, slow=()):
    return [pytest.param(*row[1:], id=row[0], marks=[SLOW] * (row in slow)) for row in (*rows, *slow)]


WORKFLOW = "workflow: a\nversion: 1\n"
STEP = "steps: [{step: a, set: {b: 1}}]\n"
LAUGHS = "a: &a [x, x]\n" + "".join(f"{new}: &{new} [*{old}, *{old}, *{old}, *{old}]\n"
                                    for old, new in zip("abcdefghijklmnopqrs", "bcdefghijklmnopqrst"))
CHECK = ("workflow", "check", "workflows/a.yaml")
REQUEST = "tasks/task-001/inbox/request.md"

SETTINGS = cases(
    ("large config", "config.toml", 4096 * MIB, ("status",), "128 KiB"),
    ("dotted config", "config.toml", lambda: "a." * 50_000 + "a = 1", ("status",), "4000 dots"),
    ("deep config", "config.toml", lambda: "a = " + "[" * 100_000, ("status",), "nested"),
    ("long key", "config.toml", lambda: "k" * 60_000 + " = [" + "1," * 30_000 + "]", ("status",),
     "config.toml:1"),
    ("many roles", "config.toml", lambda: numbered("[role.r#N]\n", 3000), ("status",), "500 roles"),
    ("large team", "team.md", lambda: "# T\n## Members\n" + numbered("### M#N\n", 9000), ("team", "check"),
     "at most 100 members"),
    ("large request", REQUEST, lambda: "word " * 300_000, ("run", "task-001"), "1 MiB"),
    ("aliases", REQUEST, lambda: f"---\nafter: []\n{LAUGHS}---\nGo.", ("run", "task-001"), "aliases"),
    ("deep workflow", "workflows/a.yaml", lambda: "a: " + "[" * 100_000, CHECK, "nested too deeply"),
    ("long key in YAML", "workflows/a.yaml", lambda: "? " + "k" * 60_000 + "\n: [" + "1," * 30_000 + "]",
     CHECK, "a.yaml:1"),
    ("many steps", "workflows/a.yaml", lambda: WORKFLOW + "steps:\n" + numbered("- step: s#N\n", 5000), CHECK,
     "500"),
    ("large mapping", "workflows/fields.csv", lambda: "field,A\n" + numbered("f#N,g#N\n", 10_001), CHECK,
     "10000 rows"),
    ("large input", "input.json", 4096 * MIB, ("workflow", "run", "a", "--input", "@input.json"), "64 MiB"),
    ("deep input", "input.json", lambda: "[" * 2000 + "]" * 2000,
     ("workflow", "run", "a", "--input", "@input.json"), "100 levels"),
    ("large skill", "note/SKILL.md", 4096 * MIB, ("skill", "add", "note"), "128 KiB"),
)


@pytest.mark.parametrize("path, content, command, cause", SETTINGS)
def test_settings(workspace, path, content, command, cause):
    write(workspace.path / "workflows/a.yaml", WORKFLOW + STEP + "mapping: {file: fields.csv}\n")
    write(workspace.path / "workflows/fields.csv", "field,A\nid,no\n")
    put(workspace.path / path, content)
    assert cause in capped(workspace, *command, expect=BAD_INPUT)


DOCUMENTS = cases(
    ("large table", "a.csv", 4096 * MIB, "2047 MiB"),
    ("large text", "a.txt", 129 * MIB, "128 MiB"),
    ("wide table", "a.csv", lambda: "a," * 100_000 + "\n", "2000 columns"),
    ("deep JSON", "a.json", lambda: "[" * MIB, "64 levels"),
    ("open comments", "a.json", lambda: "/*\n" * 300_000, "not valid JSON"),
    ("long keys", "a.json", lambda: '[{"' + "k" * MIB + '": {' + numbered('"#N": 1,', 1900) + "}}]",
     "4096 bytes"),
    ("deep page", "a.html", lambda: "<div>" * 100_000, "256 levels"),
    ("crowded tag", "a.html", lambda: "<p " + numbered("a#N ", 300_000) + ">", "1000 attributes"),
    ("crowded Office tag", "a.docx", lambda: office("<d " + numbered("a#N='>' ", 300_000) + "/>"),
     "1000 attributes"),
    ("entities", "a.docx", lambda: office("<!DOCTYPE d [<!ENTITY a 'aaaa'>]><d><p><t>&a;</t></p></d>"),
     "damaged"),
    ("far cell", "a.xlsx", lambda: workbook("<row r='2000000000'><c><v>1</v></c></row>"), "20000000 cells"),
    ("many sheets", "a.xlsx", lambda: workbook("<row><c><v>1</v></c></row>", 5000), "200 tables"),
    slow=[
        ("long line", "a.csv", lambda: "a" * 100 * MIB, "64 MiB"),
        ("empty objects", "a.json", lambda: "[" + "{}," * 20_000_000 + "]", "10000000 lists and objects"),
        ("empty tags", "a.html", lambda: "<p>" * 20_000_000, "10000000 tags"),
        ("zip bomb", "a.docx", lambda: office(" " * 600 * MIB), "512 MiB"),
        ("bomb of tags", "a.docx", lambda: office("<d><p>" + "<a/>" * 20_000_000 + "</p></d>"),
         "4000000 tags"),
        ("one slide many times", "a.pptx",
         lambda: office("<d xmlns:r='r'>" + "<sldId r:id='p'/>" * 100_000 + "</d>",
                        "<s>" + f"<a>{' ' * 10_000}</a>" * 1000 + "</s>"), "512 MiB"),
    ],
)


@pytest.mark.parametrize("name, content, cause", DOCUMENTS)
def test_documents(workspace, name, content, cause):
    task = workspace.task("Read it.")
    put(task.path / "inbox" / name, content)
    is_table = name.endswith((".csv", ".json", ".xlsx"))
    call = ("sql", '{"query": "SELECT 1 FROM a"}') if is_table else ("read", json.dumps({"path": name}))
    assert cause in capped(workspace, "tool", *call, "--task", task.name, expect=FAILED)


def test_a_long_page_is_read_whole(workspace):
    """The parser is fed in pieces, whose ends fall everywhere in these tags."""
    item = "<script>if (a<b) x='</p>'</script><!-- <p>c --><p title='é'>段落 #N &amp; more</p>"
    task = workspace.task("Read it.", {"a.html": numbered(item, 3000)})
    shown = capped(workspace, "tool", "read", '{"path": "a.html", "line": 5999}', "--task", task.name,
                   expect=DONE)
    assert "段落 2999 & more" in shown and "2998" not in shown


@pytest.mark.parametrize("page, expect, part", [
    (lambda: "<p " + numbered("a#N ", 300_000) + ">", FAILED, "1000 attributes"),
    (lambda: "<a href='/b'>" + "word " * 200_000 + "</a>", DONE, "word word"),
], ids=["crowded tag", "long link"])
def test_web_pages(workspace, page, expect, part):
    site = Site(workspace, {"/": (200, {"Content-Type": "text/html"}, page())})
    workspace.configure("web", fetch=True, allow_private=[site.host])
    call = ("web_fetch", json.dumps({"url": site.url}), "--task", workspace.task("Read it.").name)
    assert part in capped(workspace, "tool", *call, expect=expect)


@pytest.mark.parametrize("how, expect, part", [("flood", FAILED, "32 MiB"), ("nest", DONE, "[[[[")])
def test_what_an_mcp_server_sends_leaves_the_task_sound(workspace, tmp_path, how, expect, part):
    workspace.configure("mcp.shop", **stub_server(tmp_path / "heard"), level="read")
    task = workspace.task("Anything.")
    call = ("shop__odd", json.dumps({"how": how}), "--task", task.name)
    assert part in capped(workspace, "tool", *call, expect=expect)
    workspace.cadre("log", task.name)


@SLOW
def test_a_flood_from_a_model(workspace):
    workspace.model([{"status": 200, "body": {"choices": [{"message": {"content": "x" * 5 * MIB}}]}}] * 5)
    task = workspace.task("Anything.")
    assert "4 MiB" in capped(workspace, "run", task.name, "--role", "writer", expect=FAILED)


@SLOW
def test_many_files(workspace):
    for number in range(200_001):
        write(workspace.path / "many" / str(number // 1000) / str(number), "")
    assert "200000 files" in capped(workspace, "ask", "Read them.", "many", expect=BAD_INPUT)
    assert not list((workspace.path / "tasks").iterdir())
