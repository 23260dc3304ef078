"""What code does with documents in place of a small model: looking up, reckoning and shortening."""
import pytest
from harness import FAILED
from scripted import SMALL

NOTES = {"keys.md": "# Keys\n\nThe shed key hangs by the back door.\n"
                    "The boat key is with the harbour office.\n",
         "rota.txt": "Bins: Mabel Okoro\nGarden: Tom Finch\n",
         "numbers.txt": "Tom Finch, phone 5512\nMabel Okoro, phone 5530\n"}
OFFERS = {"a.txt": "Acorn Roofing\nNew gutters for £1,250.\n",
          "b.txt": "Birch Roofing\nNew gutters for £980.\n",
          "c.txt": "Cedar Roofing\nNew gutters for £1,100.\n"}
MILES = {"week1.txt": "Ines: 14 miles\nOtto: 9 miles\n", "week2.txt": "Otto: 11 miles\nInes: 6.5 miles\n"}
PASSES = {"甲.txt": "游泳卡\n有效期至2026年9月1日\n", "乙.txt": "健身卡\n有效期至2026年2月14日\n"}
DISHES = {"1.txt": "麻婆豆腐\n豆腐、肉末\n", "2.txt": "白菜汤\n白菜、豆腐\n", "3.txt": "炒青椒\n青椒、蒜\n"}
MEMOS = {"x.txt": "3 May\nWe meet in the hall.\n", "y.txt": "19 May\nWe meet in the annex.\n"}


def ask(workspace, question, files, script=(), **options):
    model = workspace.model(script, llama=True, n_params=SMALL)
    task = workspace.task(question, files)
    task.run("--yes", **options)
    return task, model


@pytest.mark.parametrize("question, files, wanted, unwanted", [
    ("Where is the shed key?", NOTES, ["by the back door. (keys.md:3)"], "boat"),
    ("What is the phone number of whoever does the bins?", NOTES, ["rota.txt:1", "phone 5530"], "5512"),
    ("哪些菜用到了豆腐？", DISHES, ["麻婆豆腐", "白菜汤"], "青椒"),
    ("Which quote is cheapest?", OFFERS, ["lowest of the 3", "Birch Roofing: New gutters for £980"], "Acorn"),
    ("How far did Ines walk altogether? How many miles?", MILES, ["14 + 6.5 = 20.5"], "Otto"),
    ("How many more miles did Otto walk in one week than in the other?", MILES, ["11 − 9 = 2"], "Ines"),
    ("哪张卡最先到期？", PASSES, ["健身卡：有效期至2026年2月14日"], "游泳"),
    ("Where do we meet, by the latest note?", MEMOS, ["annex"], "hall"),
    ("Where is the shed key?",
     {"a.txt": "As agreed, the shed key now hangs\nby the back door.\nThe boat is out."},
     ["now hangs by the back door. (a.txt:1)"], "boat"),
])
def test_code_quotes_or_works_out_the_answer(workspace, question, files, wanted, unwanted):
    task, model = ask(workspace, question, files)
    answer = task.outbox()["answer.md"]
    assert all(text in answer for text in wanted) and unwanted not in answer and not model.chats


@pytest.mark.parametrize("question, files", [
    ("Which quote is cheapest?", OFFERS | {"c.txt": "Cedar Roofing\nNew gutters for €900.\n"}),
    ("Which quote is cheapest?", OFFERS | {"c.txt": "Cedar Roofing\nNew gutters for £980.\n"}),
    ("Which quote is cheapest without VAT?", OFFERS),
    ("Where do we meet, by the latest note?", MEMOS | {"x.txt": "30 December\nWe meet in the hall.\n"}),
    ("Who has not been given a job?", NOTES),
    ("Which quote is cheapest?",
     OFFERS | {"c.txt": "Cedar Roofing\nNew gutters for £700, fitted in 2 days.\n"}),
    ("Which roofer has the highest rating?", OFFERS),
    ("Which plan is cheapest?", {"a.txt": "£30 per month", "b.txt": "£200 per year"}),
    ("How many miles did Ines walk altogether?", MILES | {"week3.txt": "Ines: 5 miles on 3 May\n"}),
    ("How many miles did Zoe walk altogether?", {"a.txt": "Ines: 14 miles", "b.txt": "Ines: 6 miles"}),
    ("小王一共走了多少公里？", {"a.txt": "小李：14公里", "b.txt": "小李：6公里"}),
    ("How much did the apples cost in total?",
     {"a.txt": "Apples: 3 kg\nPaid £6", "b.txt": "Apples: 5 kg\nPaid £9"}),
    ("Who is the oldest?",
     {"a.txt": "Ann\nAge 61\nJoined 3 May 2021", "b.txt": "Bob\nAge 25\nJoined 1 June 2015"}),
    ("Which pass expires first?", {"a.txt": "Valid 1 January 2026 to 31 December 2026",
                                   "b.txt": "Valid 1 March 2026 to 30 April 2026"}),
    ("Where do we meet, by the latest note?", MEMOS | {"x.txt": "3 May 2026\nWe meet in the hall.\n"}),
    ("Where do we meet, by the latest note?", MEMOS | {"z.txt": "21st of May\nWe meet on the roof.\n"}),
])
def test_what_code_cannot_be_sure_of_the_model_must_say_in_either_order(workspace, question, files):
    task, model = ask(workspace, question, files, [" 17.", " It is 17."])
    first, second = (chat["messages"][1]["content"] for chat in model.chats)
    assert first != second and sorted(first.split()) == sorted(second.split())
    assert "17" in task.outbox()["answer.md"]


def test_an_answer_may_be_one_of_the_choices_given(workspace):
    task, _ = ask(workspace, "Who has not got the bins, Tom or Mabel?", NOTES, [" Tom.", " Tom."])
    assert task.outbox()["answer.md"] == "Tom.\n"


@pytest.mark.parametrize("answers",
                         [[" Mabel.", " Tom."], [" Tom has, Mabel has not.", " Mabel has, Tom has not."]])
def test_answers_that_differ_fail_the_task(workspace, answers):
    task, model = ask(workspace, "Who has not been given a job?", NOTES, answers, expect=FAILED)
    assert len(model.chats) == 2 and "another order" in task.view()["reason"] and not task.outbox()


@pytest.mark.parametrize("question", ["Why is the shed locked?", "What colour is the front gate?",
                                      "How much did the shed key cost?", "When is the shed key needed?",
                                      "What is the phone number of Alice Green?"])
def test_other_questions_go_to_the_model_with_the_files(workspace, question):
    task, model = ask(workspace, question, NOTES, [" The notes do not say."])
    assert len(model.chats) == 1 and task.outbox()["answer.md"] == "The notes do not say.\n"


def test_a_copy_is_no_answer_to_a_request_for_a_change(workspace):
    drafts = ["one cup\n", "two cups\n"]
    task, _ = ask(workspace, "Double the amounts and save them to more.txt.", {"a.txt": drafts[0]},
                  [*drafts, '{"1": "no", "2": "no", "3": "no", "4": "no"}'])
    assert task.outbox()["more.txt"] == "two cups\n"


def test_a_short_summary_of_a_long_document_has_a_sentence_on_each_topic(workspace):
    topics = ["glacier", "violin", "harbour"]
    text = "\n\n".join(f"The {topic} had feature{topic[0]}{'x' * (n % 5)}{n} in survey{n} of region{n}."
                       for topic in topics for n in range(120))
    task, model = ask(workspace, "Sum this up in at most 30 words.", {"long.txt": text})
    summary = task.outbox()["memo.md"]
    assert all(topic in summary for topic in topics) and not model.chats
    assert all(line.removeprefix("- ") in text for line in summary.splitlines())
