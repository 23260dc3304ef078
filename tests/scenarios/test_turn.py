"""One role's turn, through `cadre run --role`."""

from scripted import call, say


def test_a_role_writes_a_file_and_its_result_is_printed(workspace):
    model = workspace.model([call("write", path="outbox/a.txt", content="hi"), say("Written.")])
    task = workspace.task("Greet me.", files={"names.txt": "Ada"})
    assert task.run("--role", "writer").stdout == "Written.\n"
    assert task.outbox() == {"a.txt": "hi"} and len(model.chats) == 2
