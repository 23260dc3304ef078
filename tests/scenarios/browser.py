"""The panel in real Chromium, through the Playwright that scripts/get-panel-tools installs.

    def test_the_board(workspace, panel):
        page = panel.open(serve(workspace), "/tasks")
        page.get_by_role("button", name="New task").click()
        panel.expect(page.get_by_role("dialog")).to_be_visible()

One browser serves every test. A test fails if its pages threw, broke their content security policy, or asked
any server but Cadre for anything.
"""

import importlib
import itertools
import shutil
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from scripted import PATIENCE

PACKAGES = Path(__file__).parents[2] / "build-browser" / "packages"
SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 844}}
LOCALES = {"en": "en-US", "zh": "zh-CN"}


def playwright():
    assert PACKAGES.is_dir(), "run scripts/get-panel-tools"
    if str(PACKAGES) not in sys.path:
        sys.path.insert(0, str(PACKAGES))
    return importlib.import_module("playwright.sync_api")


class Panel(ExitStack):
    def __init__(self, chromium):
        super().__init__()
        self.chromium = chromium
        self.faults = []
        self.expect = playwright().expect
        self.expect.set_options(timeout=PATIENCE * 1000)

    def open(self, api, path="/", *, size="desktop", language="en", theme="light", signed_in=True):
        """A page in a fresh profile, signed in as the owner by the link that `cadre serve` printed."""
        context = self.chromium.new_context(base_url=api.url, viewport=SIZES[size], locale=LOCALES[language],
                                            color_scheme=theme, reduced_motion="reduce")
        self.callback(context.close)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda thrown: self.faults.append(str(thrown.error)))
        context.on("console", lambda line: self.note(line.text, "Content Security Policy" in line.text))
        context.on("request", lambda sent: self.note(sent.url, not sent.url.startswith((api.url, "blob:"))))
        if signed_in:
            context.request.get(api.link, max_redirects=0)
        page = context.new_page()
        page.goto(path)
        return page

    def note(self, text, is_fault):
        if is_fault:
            self.faults.append(text)

    def open_as(self, api, name, password, path="/", **options):
        page = self.open(api, path, signed_in=False, **options)
        page.locator("[autocomplete=username]").fill(name)
        page.locator("[type=password]").fill(password)
        page.keyboard.press("Enter")
        page.locator(".shell").wait_for()
        return page

    def photograph(self, api, paths, folder, looks=None):
        """Saves NAME-SIZE-LANGUAGE-THEME.png for each {NAME: path, or function of the page} and each look."""
        for size, language, theme in looks or itertools.product(SIZES, LOCALES, ("light", "dark")):
            page = self.open(api, size=size, language=language, theme=theme)
            for name, reach in paths.items():
                reach(page) if callable(reach) else page.goto(reach)
                page.locator(".shell").wait_for()
                self.expect(page.locator(".loading:visible")).to_have_count(0)
                page.wait_for_timeout(400)
                page.screenshot(path=Path(folder) / f"{name}-{size}-{language}-{theme}.png")
            page.close()


@contextmanager
def launch():
    with playwright().sync_playwright() as driver:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        assert path, "Chromium is not on PATH"
        yield driver.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="session")
def chromium():
    with launch() as browser:
        yield browser


@pytest.fixture
def panel(chromium, workspace):
    with Panel(chromium) as made:
        yield made
    assert not made.faults
