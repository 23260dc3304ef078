"""The Chat, Messages and Team pages in Chromium."""

from api import serve
from office import Office, delegate
from projects import Project, finish, leads, play, put, send, together
from scripted import Hold, call, delta

MARKUP = "<img src=x onerror=alert(1)>"


def test_chat_on_a_device_that_may_do_nothing_else(workspace, panel):
    hold = Hold()
    Office(workspace, lead=[{"events": [delta(content="Once upon a time")], "stall": True},
                            delegate(), f"On **it**. {MARKUP}", "Figs, then."],
           worker=[{**call("write", path="outbox/fruit.md", content="A ripe fig."), "hold": hold},
                   "Only fig."])
    api = serve(workspace)
    api.post("/api/accounts",
             {"name": "tablet", "kind": "device", "roles": ["lead"], "password": "kitchen table"})
    page, expect = panel.open_as(api, "tablet", "kitchen table"), panel.expect
    expect(page.get_by_role("navigation", name="Pages").get_by_role("link")).to_have_text(["Chat"])
    box, thread = page.get_by_role("textbox", name="Message"), page.get_by_role("log")
    box.fill("Tell a story.")
    box.press("Enter")
    expect(thread).to_contain_text("Once upon a time")
    page.get_by_role("button", name="Stop").click()
    expect(thread.locator(".notice")).to_be_visible()
    page.locator("[type=file]").set_input_files({"name": "篮子.txt", "mimeType": "text/plain",
                                                 "buffer": b"fig"})
    box.fill("Get me the fruit.")
    box.press("Enter")
    expect(thread).to_contain_text(f"On it. {MARKUP}")
    expect(thread.locator(".chat-run")).to_contain_text("Working")
    hold.release()
    expect(thread.locator(".chat-run")).to_contain_text("Only fig.")
    expect(thread.get_by_role("button", name="篮子.txt")).to_be_visible()
    expect(page.get_by_role("link", name="Tell a story.")).to_have_attribute("aria-current", "page")
    thread.get_by_role("button", name="fruit.md").click()
    expect(page.get_by_role("dialog")).to_contain_text("A ripe fig.")


def test_messages_are_followed_sent_filtered_and_marked(workspace, panel):
    project = Project(workspace)
    workspace.model(play(Ann=leads(send("Bob", "Write the note.")),
                         Bob=[together(put("note.md", "Hello."), finish("The note is ready.")), finish()]))
    page, expect = panel.open(serve(workspace), "/messages"), panel.expect
    page.get_by_role("log").get_by_role("button", name="New project").click()
    page.get_by_label("What should the team do?").fill("Write a greeting to note.md.")
    page.get_by_role("button", name="Start").click()
    mail = page.locator(".mail")
    expect(mail).to_have_count(7)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.get_by_role("combobox", name="From", exact=True).select_option("Cy")
    page.get_by_role("combobox", name="To", exact=True).select_option("Bob")
    page.get_by_role("textbox", name="Message").fill(f"请检查季度报告 {MARKUP}")
    page.keyboard.press("Enter")
    expect(mail).to_have_count(8)
    page.get_by_label("Search messages").fill("季度")
    expect(mail).to_have_count(1)
    expect(mail).to_contain_text(MARKUP)
    mail.get_by_role("button", name="Mark as read").click()
    expect(mail).to_have_attribute("data-unread", "false")
    assert project.talk()[-1] == ("Cy", "Bob", "request") and project.messages()[-1]["read"]
    page.get_by_role("tab", name="Work logs").click()
    expect(page.locator(".mail-log").filter(has_text="Write the note.").first).to_be_visible()


def test_a_project_starts_from_files_of_one_name_and_a_person_rules_on_its_conflict(workspace, panel):
    hold = Hold()
    project = Project(workspace)
    asks = leads(together(send("Bob", "Choose a size."), send("Cy", "Choose the grid.")))
    workspace.model(play(Ann=lambda round: [{**finish(), "hold": hold}] if round.of("conflict")
                         else asks(round),
                         Bob=[call("fact", name="size", value=30), finish()],
                         Cy=[call("fact", name="size", value=20), finish()]))
    page, expect = panel.open(serve(workspace), "/messages", size="phone"), panel.expect
    page.get_by_role("button", name="New project").click()
    page.get_by_label("What should the team do?").fill("Design it.")
    names = ["old/plan.txt", "new/plan.txt", "new/sizes.txt"]
    page.locator("[type=file]").set_input_files([{"name": name, "mimeType": "", "buffer": b"1"}
                                                 for name in names])
    page.get_by_role("button", name="Start").click()
    page.get_by_role("tab", name="Conflicts 1").click()
    page.locator(".mail-claims > div", has_text="Cy").get_by_role("button").click()
    page.get_by_role("button", name="Rule", exact=True).click()
    expect(page.get_by_role("table", name="Agreed facts")).to_contain_text("size20You")
    hold.release()
    assert {"old-plan.txt", "new-plan.txt", "sizes.txt"} < {path.name
                                                            for path in project.path.glob("inbox/*")}


def test_a_team_is_made_used_edited_and_given_a_skill(workspace, panel):
    workspace.model()
    api = serve(workspace)
    api.post("/api/skills", {"name": "minutes", "text": "---\ndescription: Writes minutes.\n---\nBe brief."})
    page, expect = panel.open(api, "/team/new"), panel.expect
    onward = page.get_by_role("button", name="Save and continue")
    for question, answer in (("What is the team called?", "Newsletter"),
                             ("What is the team for?", "One page.")):
        page.get_by_label(question).fill(answer)
        onward.click()
    for name in ("Ann", "Bob"):
        page.get_by_role("button", name="Add member").click()
        page.get_by_role("textbox", name="Name").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".team-chart")).to_contain_text(name)
    page.reload()
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "60")
    onward.click()
    page.get_by_role("button", name="Use this team").click()
    page.get_by_role("dialog").get_by_role("button", name="Use this team").click()
    page.get_by_role("tab", name="Team file").click()
    editor = page.get_by_role("textbox", name="team.md")
    text = editor.input_value()
    editor.fill(text.replace("Superiors: Ann", "Superiors: Anne"))
    expect(page.get_by_role("alert")).to_contain_text("Did you mean “Ann”?")
    editor.fill(text + "- Post: Author\n")
    editor.press("Control+s")
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_role("tab", name="Skills").click()
    page.get_by_role("switch", name="Bob").click()
    expect(page.get_by_role("switch", name="Bob")).not_to_be_checked()
    assert {"post": "Author", "superiors": ["Ann"]}.items() <= api.get("/api/team")["members"][1].items()
