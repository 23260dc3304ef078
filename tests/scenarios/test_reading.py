"""for_each: many or long documents, their coverage, and what is redone when one changes."""

import json
import re
import zipfile

import pytest
from harness import FAILED, WAITING, write
from scripted import SMALL, call, count_tokens, fault, render_prompt, say
from test_small_models import is_quiz, quiz

REQUEST = "Write a research memo with the main findings, disagreements, frequent keywords and quotations."
TOPICS = ["battery", "screen", "speaker", "cable", "handle", "button", "case", "antenna", "manual"]


def interview(number):
    topic = TOPICS[number % len(TOPICS)]
    return ("Host: Welcome.\n"
            f"Guest: The {topic} of model{number} breaks in weeks, so customers return it.\n"
            f"Host: Some say that the {topic} is cheap to replace.\n"
            f"Guest: I disagree, because replacing the {topic} of model{number} costs a whole afternoon.\n")


def interviews(count):
    return {f"talk{number:02}.txt": interview(number) for number in range(count)}


def kind_of(body):
    system = body["messages"][0]["content"]
    for kind, words in {"plan": "Plan the work", "merge": "several documents", "notes": "document",
                        "review": "reviewer", "trial": "Describe that text"}.items():
        if words in system and (kind != "notes" or "Describe that text" not in system):
            return kind
    return "work"


def note(point, source):
    return say({"notes": [{"point": point, "from": [source], "disputed": False}]})


def small_model(body):
    if kind_of(body) == "notes":
        longest = max(body["messages"][1]["content"].splitlines(), key=len)
        return say({"notes": [{"point": re.sub(r"^\d+\. (\w+: )?", "", longest)[:160]}]})
    return quiz(body) if is_quiz(body) else say("Talk.")


def strong_model(step, work=lambda _: fault(410)):
    plan = {"id": "job", "role": "researcher", "form": "none", "for_each": "none", "requirements": [],
            "focus": "", "inputs": [], "outputs": [], "after": [], **step}

    def reply(body):
        kind = kind_of(body)
        if kind in ("notes", "merge"):
            items = body["messages"][1]["content"].splitlines()
            longest = max(items, key=len)
            return note(re.sub(r"^\d+\. (\[.*?\] )?(\w+: )?", "", longest)[:300], items.index(longest) + 1)
        fixed = {"plan": say({"steps": [plan]}), "review": call("verdict", findings=[]),
                 "trial": say("Talk.")}
        return fixed[kind] if kind in fixed else work(body)
    return reply


def calls(model, kind):
    return [body for body in model.chats if kind_of(body) == kind]


def quotations(memo):
    return re.findall(r"“(.*?)” \((\w+), (\S+), line (\d+)\)", memo)


def test_a_memo_covers_every_file_with_exact_quotations(workspace):
    workspace.model(small_model, llama=True, n_params=SMALL)
    files = interviews(27)
    task = workspace.task(REQUEST, files)
    task.run()
    memo = task.outbox()["memo.md"]
    assert re.findall(r"^## (.*)", memo, re.M) == [
        "Contents", "Main findings", "Disagreements", "Frequent keywords", "Sources"]
    assert "Files covered: 27 of 27. The model read all" in memo
    assert {file for _, _, file, _ in quotations(memo)} == set(files)
    for text, speaker, file, line in quotations(memo):
        said = files[file].splitlines()[int(line) - 1]
        assert said.startswith(speaker + ": ") and text in said
    assert "| customers | 27 | 27 |" in memo
    assert "| guest |" not in memo
    assert "I disagree" in memo.split("## Disagreements")[1].split("## Frequent")[0]


def test_a_small_models_invention_is_dropped(workspace):
    invented = say({"notes": [{"point": "Elephants purchased 4000 violins in Portugal."}]})
    workspace.model(lambda body: invented if kind_of(body) == "notes" else small_model(body),
                    llama=True, n_params=SMALL)
    task = workspace.task(REQUEST, interviews(6))
    task.run()
    assert "Elephants" not in task.outbox()["memo.md"]
    assert len({file for _, _, file, _ in quotations(task.outbox()["memo.md"])}) == 6


def test_one_changed_or_added_file_reruns_only_its_own_branch(workspace):
    model = workspace.model(strong_model({"form": "memo", "outputs": ["memo.md"]}))
    task = workspace.task(REQUEST, interviews(27))
    task.run()
    assert len(calls(model, "merge")) >= 4
    assert len(calls(model, "notes")) == 27
    for name, number in ("talk05.txt", 105), ("talk27.txt", 127):
        model.chats.clear()
        write(task.path / "inbox" / name, interview(number))
        task.run()
        assert len(calls(model, "notes")) == 1 and len(calls(model, "merge")) <= 3
        assert f"model{number}" in task.outbox()["memo.md"]
    model.chats.clear()
    task.run("--fresh")
    assert len(calls(model, "notes")) == 28


def test_an_unreadable_file_is_named(workspace):
    workspace.model(small_model, llama=True, n_params=SMALL)
    task = workspace.task(REQUEST, {**interviews(3), "broken.docx": b"not a zip file"})
    task.run()
    assert "Files covered: 3 of 4." in task.outbox()["memo.md"]
    assert "Not read in full: broken.docx" in task.outbox()["memo.md"]


def test_nothing_readable_fails_the_task(workspace):
    workspace.model(small_model, llama=True, n_params=SMALL)
    task = workspace.task(REQUEST, {"a.docx": b"junk", "b.docx": b"junk"})
    assert "a.docx" in task.run(expect=FAILED).stderr


def slow_down(workspace):
    for path in (workspace.path / ".cadre" / "pace").iterdir():
        path.write_text(json.dumps({"reading": 1, "writing": 1}))


def long_text():
    lines = [f"Clerk: Shelf {number} holds paper folders of no special interest." for number in range(900)]
    lines[700] = "Clerk: The zeppelin hangar floods every spring, and nobody has repaired its drains."
    return "\n".join(lines)


def test_too_much_material_is_ranked_unless_thorough(workspace):
    model = workspace.model(small_model, llama=True, n_params=SMALL)
    task = workspace.task("Summarise what is said about the zeppelin hangar.", {"long.txt": long_text()})
    task.run("--plan", expect=WAITING)
    slow_down(workspace)
    shown = workspace.cadre("reject", f"{task.name}.1", "--note", "Be brief.", expect=WAITING).stdout
    assert re.search(r"will read the best 1% of the material, in about \d+ min", shown)
    workspace.cadre("approve", f"{task.name}.2")
    assert len(calls(model, "notes")) == 1
    assert "The model read 1% of their text" in task.outbox()["memo.md"]
    assert "floods every spring" in task.outbox()["memo.md"]
    model.chats.clear()
    task.run("--thorough")
    read = "".join(body["messages"][1]["content"] for body in calls(model, "notes"))
    assert all(line in read for line in long_text().splitlines())
    assert "The model read all" in task.outbox()["memo.md"]


def test_the_tree_fits_a_small_window(workspace):
    step = {"form": "memo", "outputs": ["memo.docx"]}
    model = workspace.model(strong_model(step), llama=True, window=4096)
    task = workspace.task(REQUEST, {**interviews(100), "long.txt": long_text()})
    task.run()
    assert max(count_tokens(render_prompt(body)) + body["max_tokens"] for body in model.chats) <= 4096
    document = zipfile.ZipFile(task.path / "outbox" / "memo.docx").read("word/document.xml").decode()
    assert "Files covered: 101 of 101" in document


def test_a_strong_model_works_on_each_file_and_then_on_the_results(workspace):
    def work(body):
        brief = body["messages"][1]["content"]
        if "one file above only" not in brief:
            return say("Models: " + ", ".join(sorted(set(re.findall(r"model\d+", brief)))))
        if "model2" in brief:
            return call("finish", result="It is illegible.", status="failed")
        return say("It is about " + re.search(r"model\d+", brief)[0])

    workspace.model(strong_model({"for_each": "file"}, work))
    task = workspace.task("Which models are discussed?", interviews(4))
    task.run()
    assert task.outbox()["answer.md"] == (
        "Models: model0, model1, model3\n\nFiles covered: 3 of 4. Not read in full: talk02.txt.\n")


def test_a_strong_models_unfounded_figure_goes_back(workspace):
    honest = strong_model({"form": "memo", "outputs": ["memo.md"]})

    def reply(body):
        if kind_of(body) == "notes" and len(body["messages"]) == 2:
            return note("Returns reach 83%.", 1)
        return honest(body)

    model = workspace.model(reply)
    task = workspace.task(REQUEST, interviews(1))
    task.run()
    assert "83% is not in the items" in calls(model, "notes")[1]["messages"][-1]["content"]
    assert "83%" not in task.outbox()["memo.md"]


def test_a_small_models_results_for_each_file_are_not_retold(workspace):
    def reply(body):
        return quiz(body) if is_quiz(body) else say(re.search(r"model\d+", body["messages"][1]["content"])[0])

    workspace.model(reply, llama=True, n_params=SMALL)
    task = workspace.task("Name the model in each interview.", interviews(12))
    task.run()
    assert re.findall(r"## talk(\d+).txt\n\nmodel(\d+)", task.outbox()["results.md"]) == [
        (f"{number:02}", str(number)) for number in range(12)]


def test_a_word_file_made_from_parts_says_how_much_was_read(workspace):
    def work(body):
        writing = call("write", path="outbox/a.docx", content="**Returns** reach 9999.")
        return writing if len(body["messages"]) == 2 else say("Ready.")

    workspace.model(strong_model({"for_each": "chunk", "outputs": ["a.docx"]}, work))
    task = workspace.task("Why do customers return it?", interviews(3))
    task.run()
    document = zipfile.ZipFile(task.path / "outbox" / "a.docx").read("word/document.xml").decode()
    assert "Files covered: 3 of 3" in document and "9999 [unverified]" in document and "<w:b/>" in document


@pytest.mark.parametrize("change, name, reread", [
    ("Make it a Word document.", "memo.docx", 0), ("改成 Word 文档", "memo.docx", 0),
    ("Make it a Word document about the battery.", "memo.docx", 3),
])
def test_a_revision_of_the_layout_rereads_nothing(workspace, change, name, reread):
    model = workspace.model(small_model, llama=True, n_params=SMALL)
    task = workspace.task(REQUEST, interviews(3))
    task.run()
    model.chats.clear()
    workspace.cadre("revise", task.name, change)
    assert len(calls(model, "notes")) == reread and (task.path / "outbox" / name).exists()
