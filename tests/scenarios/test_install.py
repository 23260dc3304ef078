"""What `meson install` leaves, and what is made from the table of commands: the help, the manual page and
the shells' completions. The docs are checked against that table too."""

import json
import os
import pty
import re
import shlex
import subprocess
from functools import cache
from pathlib import Path

import pytest
from harness import BAD_INPUT, CADRE, FAILED, Task, write
from hub import Hub
from sales import check
from scripted import PATIENCE, SMALL

ROOT = Path(__file__).parents[2]
COMPLETIONS = ROOT / "data/completions"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=PATIENCE,
                          **options).stdout


@cache
def manual():
    return output_of(CADRE, "--manual")


def table():
    """Each command's actions and options, as the manual page lists them."""
    commands = {}
    for entry in manual().replace("\\-", "-").split(".SH COMMANDS")[1].split("\n.RE\n")[:-1]:
        usage, *terms = re.findall(r"^\\fB(.*)\\fR$", entry, re.M)
        commands[usage.split()[0]] = ([term.split()[1] for term in terms if term[0] != "-"],
                                      re.findall(r"--[a-z-]+", " ".join(terms)))
    return commands


def test_the_manual_page_is_sound_and_has_every_command(workspace):
    shown = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", input=manual(), stderr=subprocess.STDOUT)
    assert "warning" not in shown and "@" not in shown.replace("@FILE", "")
    assert "model pull [MODEL]" in shown and "-C, --workspace DIR" in shown
    listed = workspace.cadre("help").stdout.split("Commands:")[1].split("\n\n")[0]
    assert re.findall(r"^  (\S+)", listed, re.M) == list(table())
    assert table()["model"] == (["pull", "list"], ["--yes"])


def test_the_docs_have_every_command_action_and_option():
    pages = "\n".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/commands.md").read_text(), re.M)
    assert set(table()) <= set(re.findall(r"`([a-z]+)", " ".join(rows)))
    for command, (actions, options) in table().items():
        for word in actions + options:
            assert re.search(rf"[`\[ |]{word}[`\] \\]", pages), f"{command} {word}"


def test_each_command_line_in_the_docs_is_in_the_table():
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
    pattern = r"(?:^|`|\$ |&& |\./)cadre (?:-C \S+ )?([a-z]+)((?: [^`\n]*)?)"
    lines = [line for page in pages for line in re.findall(pattern, page.read_text(), re.M)]
    assert len(lines) > 100
    commands = table()
    for command, rest in lines:
        actions, options = commands[command]
        rest = re.sub(r'"[^"]*"|(#|&&|\|).*', "", rest)
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*options, "--json", "--help"}, (command, rest)
        assert not actions or not re.match(r" [a-z]", rest) or rest.split()[0] in actions, (command, rest)


@pytest.mark.parametrize("words, usage", [
    (["team", "use"], "team use TEAM"), (["model", "list", "x"], "model list"),
    (["skill", "remove", "x"], "skill list|add|enable|disable"), (["mcp", "x"], "mcp [list]")])
def test_a_wrong_action_is_answered_with_its_usage(workspace, words, usage):
    assert workspace.cadre(*words, expect=BAD_INPUT).stderr.endswith(f"Usage: cadre {usage}\n")


@pytest.mark.parametrize("words, advice", [
    (["run", "--plann"], "run --help"), (["example", "sales"], "example"), (["approve", "1"], "approvals"),
    (["workflow", "run", "orders"], "workflow check")])
def test_a_wrong_name_is_answered_with_the_command_that_lists_the_right_ones(workspace, words, advice):
    assert f"`cadre {advice}` lists" in workspace.cadre(*words, expect=BAD_INPUT).stderr


@pytest.mark.parametrize("line, expected", [
    ("-C . re", "words revise resume retry reject"),
    ("model pull qwen3-1", "words qwen3-14b qwen3-1.7b"),
    ("account add ann o", "words operator"),
    ("ask --f", "words --fresh"),
    ("ask --role=wr", "words --role=writer"),
    ("ask --role = wr", "words writer"),
    ("ask 'Add up' a.csv ''", "files"),
    ("-C ''", "folders"),
    ("-C ~/workspace run --role writer a ''", "words task-001"),
    ("log task-001 ''", "words"),
    ("-C /nonexistent log ''", "words")])
def test_what_completes_a_line(workspace, line, expected):
    workspace.task("Anything.")
    printed = workspace.cadre("--complete", *shlex.split(line)).stdout
    assert [row.split("\t")[0] for row in printed.splitlines()] == expected.split()


@pytest.mark.parametrize("shell, set_up", [
    ("bash --norc -i", f"source {COMPLETIONS}/cadre.bash"),
    ("zsh -f -i", "bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
    ("fish --no-config -i", f"source {COMPLETIONS}/cadre.fish")])
def test_tab_completes_in_a_real_shell(workspace, shell, set_up):
    workspace.task("Anything.", name="odd $(name)")
    write(workspace.path / "figures.csv", "")
    write(workspace.path / "_cadre", (COMPLETIONS / "cadre.zsh").read_text())
    keys = "".join(f"cadre {typed}>> typed\x01printf '<%s>' \n"
                   for typed in ("workf\tau\t--outp\tfig\t", "log od\t"))
    terminal, its_end = pty.openpty()
    environment = {**workspace.environment, "PATH": f"{CADRE.parent}:{os.environ['PATH']}", "TERM": "vt100"}
    with subprocess.Popen(["setsid", "--ctty", "--wait", *shell.split()], cwd=workspace.path, env=environment,
                          stdin=its_end, stdout=its_end, stderr=its_end) as process:
        with subprocess.Popen(["cat"], stdin=terminal, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            os.close(its_end)
            os.write(terminal, f"{set_up}\n{keys}exit\n".encode())
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()
    os.close(terminal)
    assert (workspace.path / "typed").read_text() == ("<cadre><workflow><audit><--output><figures.csv>"
                                                      "<cadre><log><odd $(name)>")


def test_an_installed_cadre_runs_the_example(workspace, tmp_path):
    output_of("meson", "install", "-C", CADRE.parent, "--no-rebuild", "--destdir", tmp_path / "root")
    [program] = (tmp_path / "root").glob("**/bin/cadre")
    for path in ["man/man1/cadre.1", "locale/zh_CN/LC_MESSAGES/cadre.mo", "systemd/user/cadre@.service",
                 "bash-completion/completions/cadre", "doc/cadre/docs/commands.md"]:
        assert (program.parents[1] / "share" / path).stat().st_size
    assert os.access(program.parents[1] / "share/cadre/examples/workflows/erp.py", os.X_OK)
    workspace.model(llama=True, n_params=SMALL)
    answer = output_of(program, "example", "sales-en", "--json", cwd=workspace.path,
                       env=workspace.environment)
    check(ROOT / "examples/sales-en", Task(workspace, json.loads(answer)["tasks"][0]["task"]).outbox())


def without_an_engine(workspace):
    """Gives the folder where Cadre's own download goes."""
    folders = workspace.environment["PATH"].split(":")
    workspace.environment["PATH"] = ":".join(f for f in folders if not Path(f, "llama-server").exists())
    return Path(workspace.environment["HOME"], ".local/share/cadre/engine")


def test_an_engine_that_runs_is_kept_even_when_an_update_fails(workspace):
    engine = without_an_engine(workspace)
    write(engine / "bin/llama-server", "#!/bin/sh\n")
    (engine / "bin/llama-server").chmod(0o755)
    assert "/nonexistent" in workspace.cadre("engine", "update", expect=FAILED).stderr
    assert workspace.cadre("engine", "--json").json == {"path": str(engine / "bin/llama-server")}
    assert list(engine.parent.iterdir()) == [engine]


def test_a_pull_tries_for_the_engine_and_gets_the_model_even_without(workspace):
    without_an_engine(workspace)
    Hub(workspace)
    pulled = workspace.cadre("model", "pull", "qwen3-4b", "--json")
    assert "The engine could not be downloaded" in pulled.stderr and Path(pulled.json["path"]).is_file()


CHINESE_PDF = """%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>endobj
4 0 obj<</Length 200>>stream
BT /F 9 Tf 9 50 Td <{}> Tj ET
endstream endobj
5 0 obj<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>
endobj
trailer<</Root 1 0 R>>""".format(("销售增长" * 11).encode("utf-16-be").hex())


def test_a_chinese_pdf_is_read_or_names_the_missing_package(workspace):
    task = workspace.task("Read it.", {"a.pdf": CHINESE_PDF, "b.pdf": CHINESE_PDF + "\n"})
    assert "销售增长" in task.tool("read", path="a.pdf").stdout
    write(workspace.path / "bin/pdftotext",
          '#!/bin/sh\nexec bwrap --dev-bind / / --tmpfs /usr/share/poppler /usr/bin/pdftotext "$@"\n')
    (workspace.path / "bin/pdftotext").chmod(0o755)
    workspace.environment["PATH"] = f"{workspace.path}/bin:{workspace.environment['PATH']}"
    assert "apt install poppler-data" in task.tool("read", path="b.pdf", expect=FAILED).stderr
