"""calendar_read and calendar_add."""

import json

import pytest
from harness import FAILED, WAITING, write
from outside import asked, lose_outcome, offered
from scripted import call, fault, say

OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:China Standard Time
BEGIN:STANDARD
DTSTART:16010101T000000
TZOFFSETFROM:+0800
TZOFFSETTO:+0800
END:STANDARD
END:VTIMEZONE
"""
EVENTS = [
    "UID:a\nSUMMARY:Stand-up\nDTSTART;TZID=Europe/Berlin:20270301T090000\nDURATION:PT15M\nRRULE:FREQ=WEEKLY\n"
    "EXDATE;TZID=Europe/Berlin:20270308T090000",
    "UID:a\nSUMMARY:Moved\nRECURRENCE-ID:20270315T080000Z\nDTSTART:20270316T100000Z\nDTEND:20270316T103000Z",
    "UID:a\nSTATUS:CANCELLED\nRECURRENCE-ID:20270322T080000Z\nDTSTART:20270322T080000Z",
    "UID:b\nSUMMARY:生日\nDTSTART;VALUE=DATE:19900310\nRRULE:FREQ=YEARLY",
    "UID:c\nSUMMARY:Trip\\, long\nDTSTART;VALUE=DATE:20270227\nDTEND;VALUE=DATE:20270303",
    "UID:d\nSUMMARY:评审\nLOCATION:三楼\nDTSTART;TZID=China Standard Time:20270312T160000\n"
    "DTEND;TZID=China Standard Time:20270312T170000\nRDATE:20270313T080000Z",
    "UID:e\nSUMMARY:Lost\nDTSTART;TZID=Atlantis:20270320T120000\nX-OWN;A=b:kept",
    "UID:f\nSUMMARY:Over\nDTSTART:20270228T220000Z\nDTEND:20270228T230000Z",
]


def ics(events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"\ufeffBEGIN:VCALENDAR\nVERSION:2.0\n{OUTLOOK_ZONE}{body}END:VCALENDAR\n".replace("\n", "\r\n")


def agenda(task, start, days):
    return task.tool("calendar_read", days=days, **{"from": start}).stdout.splitlines()[1:]


@pytest.fixture
def home(workspace, tmp_path):
    write(tmp_path / "home.ics", ics(EVENTS))
    workspace.configure("calendar.home", path="~/home.ics", time_zone="Europe/Berlin")
    return tmp_path / "home.ics"


def test_repeats_exceptions_and_zones(workspace, home):
    assert agenda(workspace.task("Anything."), "2027-03-01", 31) == [
        "- 2027-02-27 Sat - 2027-03-02 Tue | Trip, long",
        "- 2027-03-01 Mon 09:00-09:15 | Stand-up",
        "- 2027-03-10 Wed | 生日",
        "- 2027-03-12 Fri 09:00-10:00 | 评审 | 三楼",
        "- 2027-03-13 Sat 09:00-10:00 | 评审 | 三楼",
        "- 2027-03-16 Tue 11:00-11:30 | Moved",
        "- 2027-03-20 Sat 12:00-12:00 | Lost | this time is in the unknown zone Atlantis",
        "- 2027-03-29 Mon 09:00-09:15 | Stand-up"]


def test_an_event_is_a_dry_run_until_approved_and_nothing_else_changes(workspace, home):
    write(home, before := ics([]))
    home.chmod(0o600)
    task = workspace.task("Anything.")
    question = asked(task, "calendar_add", title="牙医; a,b\nEND:VEVENT", start="2027-03-25 14:30",
                     repeat="weekly", times=2)
    assert "2027-03-25 Thu 14:30-15:30 (Europe/Berlin)" in question["text"]
    assert home.read_bytes().decode() == before
    workspace.cadre("approve", question["id"])
    assert home.read_bytes().decode().startswith(before.removesuffix("END:VCALENDAR\r\n"))
    assert home.stat().st_mode & 0o777 == 0o600
    workspace.configure("levels", calendar_add="write")
    task.tool("calendar_add", title="Away", start="2027-03-27", end="2027-03-28")
    task.tool("calendar_add", title="Call", start="2027-04-02T08:00+08:00", repeat="never", end="")
    assert agenda(task, "2027-03-01", 90) == [
        "- 2027-03-25 Thu 14:30-15:30 | 牙医; a,b END:VEVENT", "- 2027-03-27 Sat - 2027-03-28 Sun | Away",
        "- 2027-04-01 Thu 14:30-15:30 | 牙医; a,b END:VEVENT", "- 2027-04-02 Fri 02:00-03:00 | Call"]


def test_after_a_crash_the_event_is_there_once_and_nobody_is_asked_again(workspace, home):
    workspace.configure("role.executor", tools=["group:calendar"])
    model = workspace.model([call("calendar_add", title="Dentist", start="2027-03-25 14:30"),
                             fault(410), say("Added.")])
    task = workspace.task("Add it.")
    task.run("--role", "executor", expect=WAITING)
    workspace.cadre("approve", "task-001.1", expect=FAILED)
    lose_outcome(task)
    task.run()
    assert home.read_text().count("Dentist") == 1 and len(task.events("call", tool="calendar_add")) == 2
    assert '"enum": ["home", "outbox/calendar.ics"]' in json.dumps(model.chats[0]["tools"])


def test_a_tasks_own_calendar_needs_no_setting_and_no_approval(workspace):
    workspace.configure("role.executor", tools=["group:calendar"])
    model = workspace.model([say("Hello."), call("calendar_add", title="Tea", start="2027-03-25"),
                             say("Added.")])
    workspace.task("Greet me.").run("--role", "executor")
    task = workspace.task("Add tea.", {"work.ics": ics(EVENTS[3:4])})
    task.run("--role", "executor")
    assert ["calendar_read" in offered(chat) for chat in model.chats[:2]] == [False, True]
    assert [line for line in agenda(task, "2027-03-01", 31) if line.startswith("-")] == [
        "- 2027-03-10 Wed | 生日", "- 2027-03-25 Thu | Tea"]


def test_mistakes_are_named_before_anyone_is_asked(workspace, home):
    task = workspace.task("Anything.")
    for more, why in (({"start": "2027-02-30"}, "is not a date"),
                      ({"end": "2027-03-01"}, "end must come after"),
                      ({"calendar": "work"}, "one of: home"), ({"calendar": "../a.ics"}, "..")):
        arguments = {"title": "Tea", "start": "2027-03-25", **more}
        assert why in task.tool("calendar_add", **arguments, expect=FAILED).stderr
    write(home, ics(EVENTS)[:-40])
    assert "not a whole" in task.tool("calendar_add", title="Tea", start="2027-03-25", expect=FAILED).stderr
    write(home, ics(["DTSTART:20270301T000000Z\nRRULE:FREQ=SECONDLY"]))
    assert "too often" in task.tool("calendar_read", **{"from": "2027-03-01"}, expect=FAILED).stderr
    workspace.configure("calendar.home", read_only=True)
    refused = task.tool("calendar_add", title="Tea", start="2027-03-25", calendar="home", expect=FAILED)
    assert "read-only" in refused.stderr
    never = "RRULE:FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30"
    write(home, ics([f"DTSTART:20270301T000000Z\n{never}"]))
    assert task.tool("calendar_read", **{"from": "2027-03-02"}).stdout.endswith(": 0\n")
    write(home, ics([f"DTSTART:19800301T000000Z\n{never}"]))
    assert "too often" in task.tool("calendar_read", **{"from": "2027-03-02"}, expect=FAILED).stderr


@pytest.mark.parametrize("start", [":20270301T230000Z", ";VALUE=DATE:20270301", ":20270301T000000"])
@pytest.mark.parametrize("end, count", [("", 7), (";COUNT=3", 3), (";UNTIL=20290101T000000Z", 7)])
def test_a_rule_ends_with_its_count_or_with_the_days_asked_for(workspace, start, end, count):
    task = workspace.task("Anything.", {"a.ics": ics([f"DTSTART{start}\nRRULE:FREQ=DAILY{end}"])})
    workspace.environment["TZ"] = "UTC"
    assert task.tool("calendar_read", **{"from": "2027-03-01"}).stdout.count("\n- ") == count
