"""knowledge/: the index, `cadre search`, the tool, answers with sources, and hybrid search."""

import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from harness import BAD_INPUT, write
from scripted import SMALL, ScriptedServer, call, say
from team import asked, brief_of, last_said, team, tools_of

HANDBOOK = """# Handbook

## Leave

Ask your manager first.
Annual leave is 23 days.

## Travel

Book trains early.
The hotel allowance is 140 euros a night.
"""
RULES = "# 报销制度\n\n员工出差须提前申请。\n住宿标准为每晚四百元，凭发票报销。\n\n# 设备\n\n新员工配发ThinkPad笔记本电脑。\n"
XQUAD = Path(__file__).parents[3] / "shared" / "data" / "xquad"


@pytest.fixture
def knowledge(workspace):
    write(workspace.path / "knowledge" / "handbook.md", HANDBOOK)
    write(workspace.path / "knowledge" / "制度" / "差旅.md", RULES)
    return workspace.path / "knowledge"


def places(workspace, query, *words):
    hits = workspace.cadre("search", "--json", *words, "--", query).json["hits"]
    return [f"{hit['path'].removeprefix('knowledge/')}:{hit['line']}" for hit in hits]


@pytest.mark.parametrize("query, place", [
    ("How much are the allowances for hotels?", "handbook.md:11"),
    ("发票", "制度/差旅.md:4"),
    ("出差住宿每晚能报销多少钱？", "制度/差旅.md:4"),
    ("ｔｈｉｎｋｐａｄ电脑", "制度/差旅.md:8"),
    ('annual" OR NEAR(leave* -:^', "handbook.md:6"),
])
def test_a_hit_has_its_file_and_line(workspace, knowledge, query, place):
    assert places(workspace, query)[0] == place


def test_the_command_prints_limits_and_refuses(workspace, knowledge):
    printed = workspace.cadre("search", "hotel", "allowance").stdout
    assert printed.startswith("knowledge/handbook.md:11  Travel\n")
    assert len(places(workspace, "leave travel 发票")) == 3
    assert len(places(workspace, "leave travel 发票", "--limit", 2)) == 2
    assert places(workspace, "What is the zebra?") == places(workspace, "出发") == places(workspace, "?!") == []
    assert "--limit" in workspace.cadre("search", "a", "--limit", "0", expect=BAD_INPUT).stderr
    workspace.cadre("search", " ", expect=BAD_INPUT)


def test_files_are_read_as_users_save_them(workspace, knowledge):
    write(knowledge / "old.txt", "第一行\r\n仓库的钥匙在前台，请向值班人员领取。\r\n".encode("gbk"))
    write(knowledge / "notepad.txt", "one\r\ntwo\r\nthe kettle is blue\r\n".encode("utf-16"))
    write(knowledge / "staff.csv", "name,phone\n" + "".join(f"person{n},555{n:04}\n" for n in range(900)))
    with zipfile.ZipFile(knowledge / "minutes.docx", "w") as document:
        document.writestr("_rels/.rels", '<Relationships><Relationship Id="a" Target="word/document.xml" '
                          'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/'
                          'officeDocument"/></Relationships>')
        document.writestr("word/document.xml", '<w:document xmlns:w="http://schemas.openxmlformats.org/'
                          'wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>The roof leaks.</w:t></w:r>'
                          "</w:p></w:body></w:document>")
    assert [places(workspace, query)[0] for query in ("钥匙", "kettle", "person700", "roofs")] == [
        "old.txt:2", "notepad.txt:3", "staff.csv:702", "minutes.docx:1"]


def test_what_cannot_be_read_is_named_every_time(workspace, knowledge):
    write(knowledge / "broken.docx", "not a zip")
    write(knowledge / ".git" / "notes.md", "hotel")
    write(workspace.path / "elsewhere.md", "hotel")
    (knowledge / "link.md").symlink_to("../elsewhere.md")
    os.mkfifo(knowledge / "pipe.txt")
    for _ in range(2):
        found = workspace.cadre("search", "hotel", "--json")
        assert [hit["path"] for hit in found.json["hits"]] == ["knowledge/handbook.md"]
        assert all(name in found.stderr for name in ("broken.docx", "link.md", "pipe.txt"))


def test_an_index_that_followed_many_edits_ranks_as_a_new_one(workspace):
    chance = random.Random(3)
    words = "pear plum fig lime 苹果 香蕉 葡萄 melon".split()
    for _ in range(4):
        for _ in range(6):
            path = workspace.path / "knowledge" / f"{chance.randrange(9)}.md"
            paragraphs = [" ".join(chance.choices(words, k=chance.randint(1, 400))) for _ in range(3)]
            write(path, "\n\n".join(paragraphs))
            os.utime(path, (0, 0))
        path.unlink()
        followed = workspace.cadre("search", "pear fig 香蕉", "--limit", 99, "--json").json["hits"]
    shutil.rmtree(workspace.path / ".cadre")
    fresh = workspace.cadre("search", "pear fig 香蕉", "--limit", 99, "--json").json["hits"]
    assert len(fresh) > 9 and sorted(map(json.dumps, followed)) == sorted(map(json.dumps, fresh))


def test_an_unchanged_folder_costs_no_write_and_a_damaged_index_is_rebuilt(workspace, knowledge):
    places(workspace, "hotel")
    [index] = (workspace.path / ".cadre" / "search").iterdir()
    before = index.read_bytes()
    assert places(workspace, "hotel") == ["handbook.md:11"] and index.read_bytes() == before
    for damaged in (b"rubbish" * 999, before[:5000], before[:-9000] + b"\xff" * 9000):
        index.write_bytes(damaged)
        assert places(workspace, "hotel") == ["handbook.md:11"]


def test_searches_at_once_share_the_first_indexing(workspace, knowledge):
    commands = [workspace.start("search", "hotel", "--json") for _ in range(4)]
    assert [len(command.finish().json["hits"]) for command in commands] == [1] * 4


@pytest.mark.skipif(not XQUAD.exists(), reason="needs ../shared/data/xquad")
def test_whole_questions_find_their_passages(workspace):
    articles = json.loads((XQUAD / "xquad.zh.json").read_text())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    for number, paragraph in enumerate(paragraphs):
        write(workspace.path / "knowledge" / f"{number}.txt", paragraph["context"])
    for number in range(0, 240, 30):
        assert f"{number}.txt:1" in places(workspace, paragraphs[number]["qas"][0]["question"])


def test_search_is_offered_only_with_something_to_search(workspace):
    model = workspace.model(["Hello."] * 3)
    workspace.cadre("ask", "Greet me.", "--role", "researcher")
    write(workspace.path / "knowledge" / "handbook.md", HANDBOOK)
    workspace.cadre("ask", "Greet me.", "--role", "researcher", "--fresh")
    assert set(tools_of(model.chats[1])) - set(tools_of(model.chats[0])) == {"search"}
    assert model.chats[0]["messages"] == model.chats[1]["messages"]


def test_a_role_without_search_cannot_reach_the_folder(workspace, knowledge):
    workspace.configure("role.writer", tools=["read"])
    model = workspace.model([call("read", path="knowledge/handbook.md"), "I cannot tell."])
    workspace.cadre("ask", "What is the hotel allowance?", "--role", "writer")
    assert "140" not in json.dumps(model.chats)


def test_the_tool_finds_and_the_file_can_be_read_and_quoted(workspace, knowledge):
    model = workspace.model([
        call("search", query="hotel allowance"), call("read", path="knowledge/handbook.md"), call("find"),
        call("write", path="outbox/a.md", content="Leave is 23 days.\n\n{{quote knowledge/handbook.md:11}}"),
        "Checked."])
    task = workspace.task("Check the claim.", files={"claim.txt": "Hotel, 150 euros."})
    task.run("--role", "researcher")
    assert "knowledge/" not in brief_of(model.chats[0]) + last_said(model.chats[3])
    assert last_said(model.chats[1]).startswith("knowledge/handbook.md:11\n")
    assert "140 euros a night" in task.outbox()["a.md"] and "unverified" not in task.outbox()["a.md"]


@pytest.mark.parametrize("question, answer, source", [
    ("What is the hotel allowance?", "It is 140 euros a night.", "Source: knowledge/handbook.md:11"),
    ("出差的住宿标准是多少？", "每晚四百元。", "来源：knowledge/制度/差旅.md:4"),
])
def test_a_small_model_gets_the_passage_and_code_cites_it(workspace, knowledge, question, answer, source):
    model = workspace.model(team({"knowledge/": [say(answer)]}), llama=True, n_params=SMALL)
    [view] = workspace.cadre("ask", question, "--json").json["tasks"]
    assert view["result"] == f"{answer}\n\n{source}"
    [body] = asked(model, "work")
    assert tools_of(body) == [] and "Annual leave" not in brief_of(body)


def test_a_figure_that_no_passage_has_is_sent_back(workspace, knowledge):
    model = workspace.model(["It is 175 euros.", "It is 140 euros."])
    assert "140" in workspace.cadre("ask", "What is the hotel allowance?", "--role", "researcher").stdout
    assert "175" in brief_of(model.chats[1])


def test_an_answer_is_reused_until_its_passage_changes(workspace, knowledge):
    model = workspace.model(["It is 140 euros.", "It is 165 euros."])
    ask = ["ask", "What is the hotel allowance?", "--role", "researcher"]
    assert workspace.cadre(*ask).stdout == workspace.cadre(*ask).stdout
    write(knowledge / "handbook.md", HANDBOOK.replace("140", "165"))
    assert "165" in workspace.cadre(*ask).stdout and "140" not in brief_of(model.chats[1])


def test_a_step_that_searched_is_not_reused(workspace, knowledge):
    model = workspace.model([call("search", query="hotel"), "Fine."] * 2)
    for _ in range(2):
        workspace.task("Check the claim.", files={"claim.txt": "A night away."}).run("--role", "researcher")
    assert len(model.chats) == 4


class Embedder(ScriptedServer):
    """Knows three meanings, each in several words."""

    MEANINGS = [("hotel", "住宿", "lodging"), ("leave", "holiday"), ("电脑", "laptop")]

    def probe(self, path, body):
        if not path.endswith("/embeddings"):
            return super().probe(path, body)
        vectors = [[0.1] + [float(any(word in text for word in words)) for words in self.MEANINGS]
                   for text in body["input"]]
        return 200, {"data": [{"embedding": vector} for vector in vectors]}

    def texts(self):
        return [text for request in self.requests if request["path"].endswith("/embeddings")
                for text in request["body"]["input"]]


@pytest.fixture
def embedder(workspace):
    server = workspace.enter_context(Embedder())
    workspace.configure("team", embedding_model="vectors")
    workspace.configure("model.vectors", base_url=server.url)
    return server


def test_hybrid_search_finds_by_meaning_and_embeds_each_passage_once(workspace, knowledge, embedder):
    assert places(workspace, "laptop")[0].startswith("制度/差旅.md")
    assert places(workspace, "trains")[0] == "handbook.md:10"
    assert len(embedder.texts()) == 2 + 4
    write(knowledge / "handbook.md", HANDBOOK.replace("23", "24"))
    assert places(workspace, "holiday")[0].startswith("handbook.md")
    assert len(embedder.texts()) == 3 + 5
    workspace.configure("model.vectors", model="another")
    places(workspace, "holiday")
    assert len(embedder.texts()) == 4 + 9


def test_the_engine_embeds_too(workspace, knowledge):
    server = workspace.enter_context(Embedder(llama=True))
    write(workspace.path / "models" / "small.gguf", "GGUF")
    workspace.configure("engine", embedding_path="models/small.gguf",
                        server_path=str(server.install_engine(workspace.path.parent / "engine")))
    assert places(workspace, "laptop")[0].startswith("制度/差旅.md")


def test_keywords_still_work_when_the_embedder_does_not(workspace, knowledge):
    workspace.configure("team", embedding_model="vectors")
    workspace.configure("model.vectors", base_url=workspace.server().url)
    found = workspace.cadre("search", "hotel")
    assert "handbook.md:11" in found.stdout and "Only keywords" in found.stderr


def test_a_private_task_sends_nothing_to_a_cloud_embedder(workspace, knowledge, embedder):
    workspace.configure("cloud", enabled=True)
    workspace.configure("model.vectors", cloud=True)
    workspace.model([call("search", query="hotel for Ms Quist"), "It is 140 euros.", "No."])
    workspace.task("---\nprivate: true\n---\nWhat is Ms Quist's hotel allowance?").run("--role", "researcher")
    assert embedder.requests == []
    workspace.task("Is there a laptop?").run("--role", "researcher")
    assert embedder.texts() and "Quist" not in json.dumps(embedder.requests)
