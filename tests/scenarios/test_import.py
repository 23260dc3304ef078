"""cadre import: OpenClaw's settings and CoordClaw's team files."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from harness import BAD_INPUT, read_folder, write
from scripted import say

ARTICLE = Path(__file__).parents[3] / "shared/background/openclaw-office.txt"
KEY = "sk-test0123456789abcdefghij"


def imported(workspace, home, settings):
    write(home / "openclaw.json", settings if isinstance(settings, str) else json.dumps(settings))
    report = workspace.cadre("import", "openclaw", home, "--json").json
    return report, tomllib.loads((workspace.path / "config.toml").read_text())


def roles(workspace):
    return {role["name"]: role for role in workspace.cadre("team", "show", "--json").json["roles"]}


@pytest.mark.skipif(not ARTICLE.exists(), reason="the article is not here")
def test_a_real_config_imports_and_runs_offline(workspace, tmp_path):
    workspace.model([say("Hello.")])
    report, config = imported(workspace, tmp_path / "claw",
                              re.search(r"(?ms)^\{$.*?^\}$", ARTICLE.read_text())[0])
    team = roles(workspace)
    assert report["roles"] == ["lead", "worker", "safe"] and "tools.agentToAgent" in report["not_imported"]
    assert team["safe"]["folder_only"]
    assert set(team["safe"]["tools"]) <= {"read", "find", "grep", "web_search", "web_fetch", "finish"}
    assert list(team["lead"]["workers"]) == ["worker", "reviewer"]
    assert "delegate" not in team["worker"]["tools"]
    assert config["model"][team["lead"]["model"]]["fallbacks"] == [
        "deepseek/deepseek-v4-pro", "deepseek/deepseek-v4-flash", "scripted"]
    assert config["alias"]["worker-fast"]["model"] == "deepseek/deepseek-v4-flash"
    assert config["delegation"] == {"depth": 2, "concurrency": 8} and "cloud" not in config
    assert "Hello." in workspace.cadre("chat", "Hi").stdout


@pytest.mark.parametrize("shared, own, has, lacks", [
    ({}, {"allow": []}, "read exec host_exec files__*", ""),
    ({"allow": ["read", "exec"]}, {"allow": ["READ", "write"]}, "read", "write exec sql files__*"),
    ({"deny": ["bash"]}, {"alsoAllow": ["exec"]}, "write", "exec run_python host_exec skill_script"),
    ({"profile": "minimal"}, {"profile": "coding", "deny": ["group:fs"]}, "exec", "read write edit delete"),
    ({"profile": "minimal"}, {"alsoAllow": ["files__list"]}, "files__list", "read files__*"),
    ({}, {"deny": ["write", "sessions_*"]}, "edit", "write sql chart move remember delegate"),
    ({}, {"profile": "unheard-of"}, "", "read files__*"),
    ({}, {"deny": ["FILES__wipe", "*drop*"], "allow": ["files__*", "files__drop"]},
     "files__*", "files__wipe files__drop"),
    ({"exec": {"security": "allowlist"}}, {}, "exec", "host_exec"),
    ({"byProvider": {"ollama": {"deny": ["read"]}, "other": {"deny": ["edit"]}}}, {}, "edit", "read"),
])
def test_no_permission_is_widened(workspace, tmp_path, shared, own, has, lacks):
    imported(workspace, tmp_path / "claw", {
        "tools": shared, "mcp": {"servers": {"files": {"command": "false"}}},
        "agents": {"list": [{"id": "Ann", "model": "ollama/small", "tools": own}]}})
    tools = set(roles(workspace)["ann"]["tools"])
    assert tools >= set(has.split()) and not tools & set(lacks.split())


def test_files_are_copied_and_keys_are_not(workspace, tmp_path):
    home = tmp_path / "claw"
    write(home / "more.json5", "{tools: {deny: ['exec']}, channels: {chat: {botToken: 'plain-bot-word'}}}")
    write(home / "workspace/SOUL.md", "你很耐心。\nSay \"\"\" and \\ freely.\n")
    write(home / "workspace/MEMORY.md",
          f"- The boiler is old.\n- My key is {KEY}\n- The bot uses plain-bot-word\n")
    write(home / "workspace/memory/2026-01-02.md", "Bought tea.")
    write(home / "workspace/skills/tea/SKILL.md", "---\nname: tea\ndescription: Tea.\n---\nBoil.")
    write(home / "workspace/skills/tea/.env", "TEA=hidden-word")
    workspace.configure("team", max_steps=5)
    settings = """// mine
    {$include: './more.json5', tools: {deny: ['edit']},
     models: {providers: {
       lan: {baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'lan-word-here',
             models: [{id: 'a', contextWindow: 4096}]},
       openai: {baseUrl: 'http://127.0.0.1:2/v1', models: [{id: 'b'}]},
       far: {baseUrl: 'http://u:url-word@127.0.0.1:3/v1', models: [{id: 'c'}]},
       env: {baseUrl: 'http://127.0.0.1:4/v1', apiKey: '${MY_KEY}', models: [{id: 'd'}]}}},
     agents: {defaults: {model: 'lan/a', heartbeat: {every: '1h'}}, entries: {main: {}, Writers: {}}},
     mcp: {servers: {one: {command: 'x', env: {DB: 'short-word', PORT: '80'}},
                     two: {command: 'y', args: ['--token', 'arg-word']},
                     three: {url: 'http://127.0.0.1:5/mcp', headers: {Authorization: 'Bearer head-word'}}}},
    }"""
    workspace.environment["MY_KEY"] = "environment-word"
    report, config = imported(workspace, home, settings)
    everything = json.dumps([read_folder(workspace.path), report])
    assert "-word" not in everything and KEY not in everything
    assert config["team"] == {"max_steps": 5} and {"exec", "edit"} <= set(config["tools"]["deny"])
    assert config["model"]["lan/a"]["api_key_env"] == "OPENCLAW_LAN_KEY"
    assert config["model"]["env/d"]["api_key_env"] == "MY_KEY"
    assert "api_key_env" not in config["model"]["openai/b"]
    assert config["mcp"]["one"] == {"command": "x", "args": [], "env": {"PORT": "80"}, "keys_env": ["DB"]}
    assert config["role"]["main"]["system_prompt"] == "你很耐心。\nSay \"\"\" and \\ freely."
    assert (config["role"]["main"]["skills"], config["role"]["writers_agent"]["skills"]) == (["tea"], [])
    assert sorted(read_folder(workspace.path / "memory")) == ["main/MEMORY.md", "main/days/2026-01-02.md"]
    left = "\n".join(report["not_imported"])
    assert all(name in left for name in ["channels", "agents.defaults.heartbeat", "mcp.servers.two", "far/c"])
    assert imported(workspace, home, settings)[1] == config


@pytest.mark.parametrize("text, words", [("{agents: ", "openclaw.json"),
                                         ("{$include: 'openclaw.json'}", "deep"),
                                         ("{agents: {entries: {a: {}, A: {}}}}", "no other has")])
def test_a_bad_file_changes_nothing(workspace, tmp_path, text, words):
    write(tmp_path / "openclaw.json", text)
    assert words in workspace.cadre("import", "openclaw", tmp_path / "openclaw.json", expect=BAD_INPUT).stderr
    assert not read_folder(workspace.path)


def section(attributes, text):
    return f"<!-- SECTION:START {attributes} -->\n{text}\n<!-- SECTION:END {attributes.split()[0]} -->\n"


ENGLISH = {
    "ids": ["Mr. Li", "An Qi", "Bo", "Cy"], "charter": "Project Charter.md",
    "fields": "#### Basic Information\n- **Level**: L{0}\n- Direct Superiors: {1}\n- Type: Executor\n"
              "#### Core Responsibilities\n- R1 Bake: daily\n"
              "#### Audit Principles\n- Taste it\n#### Prohibited Items\n- Salt",
    "superiors": ["None", "Mr.Li", "AnQi", "An Qi, Bo"], "words": ["Bake: daily", "Taste it", "Salt"]}
CHINESE = {
    "ids": ["李总", "安琪", "小博", "小慈"], "charter": "项目章程.md",
    "fields": "#### 基本信息\n层级：L{0}\n- 直属上级: {1}\n- 类型：执行者\n"
              "#### 核心职责\n- R1 每天烤面包\n#### 审核原则\n- 亲口尝一尝\n#### 禁止事项\n- 放太多盐",
    "superiors": ["无", "用户", "安琪", "安琪、小博"], "words": ["每天烤面包", "亲口尝一尝", "放太多盐"]}


@pytest.mark.parametrize("team", [ENGLISH, CHINESE])
def test_a_coordclaw_team_becomes_team_md(workspace, tmp_path, team):
    ids = ["human-001", "a-pm", "b-dev", "c-qa"]
    members = [section(f"id={id} name='{name}' role=\"Baker {place}\"",
                       team["fields"].format(5 - place, superiors))
               for place, (id, name, superiors) in enumerate(zip(ids, team["ids"], team["superiors"]))]
    common = (section("id=standardactions", "Run the inbox script.") +
              section('id=own titlee="Ours"',
                      "## Ours\n- Save in <#projectroot#>/a.\n- 必须执行T1/T2\n- Use chat_manager.py\n"
                      "- Answer a delivery with [ACK] or [REJECT].\n- To have someone act, send [ACK]."))
    data = tmp_path / "project/.data"
    write(data / "team RULE.md",
          ("\ufeff<!-- HUMAN:START human-001 -->\n<!-- AGENTS:START a-pm,b-dev,c-qa -->\n" +
           section("id=common", common) + section("id=individual", "".join(members))).replace("\n", "\r\n"))
    write(data / "teamsoul.md", section("id=common", "Be warm.") +
          section("id=c-qa name=X", "## Soul\n- agent_id: c-qa\n- Picky"))
    write(data / "team.json",
          json.dumps({"team_name": "Bakery", "max_activations": 2, "members": [{"agent_id": "a-pm"}]}))
    write(data.parent / team["charter"], "# Goal\nBread.")
    report = workspace.cadre("import", "coordclaw", data.parent, "--json").json
    assert report["roles"] == team["ids"][1:] + team["ids"][:1]
    assert "max_activations" in str(report["not_imported"])
    text = (workspace.path / "team.md").read_text()
    assert all(words in text for words in ["outbox/a", "Be warm.", "Bread.", "[ACCEPT] or [REJECT]"])
    assert not re.search("chat_manager|T1|inbox script|agent_id|<#|ACK", text)
    assert workspace.cadre("team", "check", "--json").json["lead"] == team["ids"][1]
    tester = roles(workspace)[team["ids"][3]]
    assert (tester["post"], tester["level"], len(tester["superiors"])) == ("Baker 3", 2, 2)
    model = workspace.model([say("Hello.")])
    workspace.task("Hi").run("--role", team["ids"][3])
    assert all(words in model.chats[0]["messages"][0]["content"] for words in [*team["words"], "Picky"])
    write(workspace.path / "team.md", text + "\n")
    assert "--yes" in workspace.cadre("import", "coordclaw", data / "team.json", expect=BAD_INPUT).stderr
