"""Mail, against Dovecot and aiosmtpd on loopback."""

import grp
import imaplib
import os
import pwd
import shutil
import ssl
import subprocess
import tempfile
from contextlib import ExitStack
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from harness import FAILED, WAITING, write
from outside import Site, asked, offered, start_listener
from ports import free_port
from scripted import SMALL, call, say
from team import run_plan, step, team, writes
from team import last_said

PASSWORD = "app-password-0123"
DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
auth_failure_delay = 0
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def letters():
    report = EmailMessage()
    report["From"], report["Subject"] = "李雷 <li@example.org>", "三月销售"
    report["Message-Id"] = "<one@example.org>"
    report["Date"] = "Mon, 01 Mar 2027 09:00:00 +0800"
    report.set_content("请看附件里的报表。", charset="gbk", cte="base64")
    report.add_alternative("<p>The other version</p>", subtype="html")
    report.add_attachment("city,total\nOslo,5\n".encode(), "text", "csv", filename="../销售.csv")
    news = EmailMessage()
    news["From"], news["Subject"] = "news@example.org", "News"
    news["Date"] = "Wed, 10 Mar 2027 09:00:00 +0000"
    news.set_content('<style>p {}</style><p>Tea is <a href="https://example.org/tea">cheap</a></p>',
                     subtype="html")
    raw = "From: han@example.org\r\nSubject: 会议通知\r\n\r\n明天下午三点在三楼会议室开会，请准时参加。\r\n".encode("gbk")
    crowded = b"Content-Type: multipart/mixed; boundary=b\r\n\r\n" + b"--b\r\n\r\nA part.\r\n" * 2000
    return [("INBOX", None, report.as_bytes()), ("INBOX", "\\Seen", news.as_bytes()), ("&XeVPXA-", None, raw),
            ("Junk", None, crowded)]


@pytest.fixture(scope="module")
def dovecot():
    """Dovecot keeps no mail as root, so under root it runs as nobody."""
    user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    as_user = {} if os.getuid() else {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        os.chown(folder, user.pw_uid, user.pw_gid)
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem".split(),
                       cwd=folder, check=True, capture_output=True, **as_user)
        server = SimpleNamespace(folder=folder, port=free_port(), tls_port=free_port())
        write(folder / "conf", DOVECOT.format(**vars(server), user=user.pw_name, password=PASSWORD,
                                              group=grp.getgrgid(user.pw_gid).gr_name))
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        start_listener(stack, [program, "-F", "-c", folder / "conf"], server.port, **as_user)
        with imaplib.IMAP4("127.0.0.1", server.port) as imap:
            imap.login("ada@example.org", PASSWORD)
            imap.create("&XeVPXA-")
            imap.create("Junk")
            for name, flags, content in letters():
                assert imap.append(name, flags, None, content)[0] == "OK"
        yield server


class PostOffice:
    def __init__(self):
        self.received = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("nobody@") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if b"Subject: Drop" in envelope.content:
            server.transport.abort()
        return "250 OK"


def start_smtp(workspace, **options):
    controller = Controller(PostOffice(), hostname="127.0.0.1", port=free_port(), ready_timeout=30, **options)
    controller.start()
    workspace.callback(controller.stop)
    return controller


@pytest.fixture
def received(workspace, dovecot):
    """Sets up the account, with STARTTLS both ways. Returns what the SMTP server has taken."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(dovecot.folder / "cert.pem", dovecot.folder / "key.pem")
    smtp = start_smtp(workspace, tls_context=tls, require_starttls=True, auth_required=True,
                      authenticator=lambda *all: AuthResult(success=all[-1].password == PASSWORD.encode()))
    workspace.configure("mail", address="ada@example.org", name="艾达", password_env="MAIL_PASSWORD",
                        imap=f"imap://127.0.0.1:{dovecot.port}", smtp=f"smtp://127.0.0.1:{smtp.port}",
                        ca_file=str(dovecot.folder / "cert.pem"))
    write(workspace.path / "private/keys", f"MAIL_PASSWORD={PASSWORD}\n")
    workspace.environment["TZ"] = "UTC"
    return smtp.handler.received


def ids(task, **criteria):
    return [line.split(" | ")[0] for line in task.tool("mail_list", **criteria).stdout.splitlines()[1:]]


def test_listing_and_searching(workspace, dovecot, received):
    task = workspace.task("Anything.")
    assert task.tool("mail_list").stdout.splitlines()[1:] == [
        "2 | 2027-03-10 09:00 | news@example.org | News",
        "1 | 2027-03-01 01:00 | 李雷 <li@example.org> | 三月销售 | unread"]
    workspace.configure("mail", imap=f"imaps://127.0.0.1:{dovecot.tls_port}")
    assert ids(task, text="报表", **{"from": "李雷"}) == ids(task, before="2027-03-05") == ["1"]
    assert ids(task, since="2027-03-05") == ids(task, limit=1) == ["2"]
    assert ids(task, text='"\r\ncadre DELETE INBOX') == []
    assert ids(task, folder="工作") == ["工作/1"]
    assert "工作" in task.tool("mail_list", folder='Work"\r\n', expect=FAILED).stderr


def test_reading_leaves_a_message_unread(workspace, received):
    task = workspace.task("Anything.")
    report = task.tool("mail_read", id=1, save_attachments=True).stdout
    assert "Subject: 三月销售" in report and "请看附件里的报表。" in report and "other version" not in report
    assert task.outbox() == {"attachments/_._销售.csv": "city,total\nOslo,5\n"}
    assert "Tea is cheap\n\nLinks:\n- cheap: https://example.org/tea" in task.tool("mail_read", id="2").stdout
    raw = task.tool("mail_read", id="工作/1").stdout
    assert "会议通知" in raw and "三楼会议室" in raw
    assert ids(task, unread=True) == ["1"]
    assert "over the limit of 500 parts" in task.tool("mail_read", id="Junk/1").stdout
    assert "no message 9" in task.tool("mail_read", id="9", expect=FAILED).stderr


def test_only_a_persons_approval_sends_a_draft(workspace, received):
    workspace.configure("levels", mail_draft="write")
    workspace.configure("role.writer", tools=["group:mail"])
    body = "收到。\n.\nFrom the top\n" + "long " * 300
    model = workspace.model([call("mail_draft", to="李雷 <li@example.org>", cc=["han@example.org"],
                                  subject="回复\r\nBcc: eve@example.org", attachments=["名单.txt"],
                                  body=body, in_reply_to="1"),
                             say("Sent.")])
    task = workspace.task("Answer Li.", {"名单.txt": "Ada\n"})
    shown = task.run("--role", "writer", "--yes", expect=WAITING).stdout
    assert "To: 李雷 <li@example.org>" in shown and "inbox/名单.txt (4 bytes)" in shown and body in shown
    assert received == []
    workspace.cadre("approve", "task-001.1")
    [(recipients, message)] = received
    assert recipients == ["li@example.org", "han@example.org"] and message["Bcc"] is None
    assert (message["From"], message["In-Reply-To"]) == ("艾达 <ada@example.org>", "<one@example.org>")
    assert message.get_body().get_content().replace("\r\n", "\n").rstrip() == body.rstrip()
    assert [(part.get_filename(), part.get_payload(decode=True)) for part in message.iter_attachments()] == [
        ("名单.txt", b"Ada\n")]
    assert "was sent" in last_said(model.chats[1]) and PASSWORD not in task.journal.read_text()


def test_an_approval_does_not_cover_an_attachment_that_has_changed(workspace, received):
    task = workspace.task("Anything.", {"a.txt": "Public"})
    question = asked(task, "mail_draft", to=["li@example.org"], subject="A", body="B", attachments=["a.txt"])
    write(task.path / "inbox/a.txt", "Secret")
    workspace.cadre("approve", question["id"], expect=WAITING)
    assert received == []


def test_a_mail_whose_fate_is_unknown_is_not_sent_again_unasked(workspace, received):
    task = workspace.task("Anything.")
    question = asked(task, "mail_draft", to=["li@example.org"], subject="Drop", body="B")
    assert "may or may not" in workspace.cadre("approve", question["id"], expect=WAITING).stdout
    workspace.cadre("reject", "task-001.2", expect=FAILED)
    question = asked(task, "mail_draft", to=["li@example.org", "nobody@example.org"], subject="A", body="B")
    assert "Nothing was sent (SMTP 550)" in workspace.cadre("approve", question["id"], expect=FAILED).stderr
    assert len(received) == 1


def test_an_address_is_one_address(workspace, received):
    task = workspace.task("Anything.")
    for to in ("li", "li@example.org, eve@example.org", "li@example.org <eve@example.org>", "a@b.org\n"):
        refused = task.tool("mail_draft", to=[to], subject="A", body="B", expect=FAILED)
        assert "is not one address" in refused.stderr


def test_the_password_goes_only_to_a_server_that_is_trusted(workspace, dovecot, received):
    task = workspace.task("Anything.")
    workspace.environment["MAIL_PASSWORD"] = "a-wrong-password"
    assert "app password" in task.tool("mail_list", expect=FAILED).stderr
    del workspace.settings["mail"]["ca_file"]
    plain = start_smtp(workspace)
    workspace.configure("mail", imap=f"imaps://127.0.0.1:{dovecot.tls_port}",
                        smtp=f"smtp://localhost:{plain.port}")
    assert "certificate" in task.tool("mail_list", expect=FAILED).stderr
    question = asked(task, "mail_draft", to=["li@example.org"], subject="A", body="B")
    assert "offers no TLS" in workspace.cadre("approve", question["id"], expect=FAILED).stderr
    assert plain.handler.received == []


def test_after_mail_was_read_a_fetch_needs_approval(workspace, received):
    site = Site(workspace, {"/": (200, {}, "Hello")})
    workspace.configure("web", fetch=True, allow_private=[site.host])
    workspace.configure("role.executor", also_allow=["web_fetch"])
    workspace.model([call("web_fetch", url=site.url), call("mail_read", id="2"),
                     call("web_fetch", url=site.url)])
    workspace.task("Read my mail.").run("--role", "executor", expect=WAITING)
    assert len(site.requests) == 1


def test_so_does_a_fetch_in_a_later_step(workspace, received):
    site = Site(workspace, {"/": (200, {}, "Hello")})
    workspace.configure("web", fetch=True, allow_private=[site.host])
    workspace.model(team({"Do a.": [call("mail_read", id="2"), *writes("a.md", "Fetch it.")],
                          "Do b.": [call("web_fetch", url=site.url)]}))
    task = workspace.task("Act on my mail.")
    run_plan(task, [step("a", role="executor"), step("b", role="researcher", after=["a"])], expect=WAITING)
    assert task.events("asked", tool="web_fetch") and not site.requests


def test_a_small_model_gets_the_mail_tools_when_the_request_speaks_of_mail(workspace, received):
    model = workspace.model(lambda chat: say("Nothing."), llama=True, n_params=SMALL)
    workspace.task("Greet me.").run("--role", "executor")
    assert not any({"mail_list", "more"} & set(offered(chat)) for chat in model.chats)
    task = workspace.task("Do I have any unread mail?")
    task.run(expect=None)
    assert any("mail_list" in offered(chat) for chat in model.chats)
