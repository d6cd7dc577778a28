"""A student's sitting: `make lab` on a new kit with small data, in a real browser."""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress

import psutil
import pytest
from conftest import ROOT, Kit, eventually
from playwright.sync_api import expect, sync_playwright

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAB_OPTIONS = [
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--ServerApp.use_redirect_file=False",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
PATIENCE = 120_000  # milliseconds

pytestmark = [
    pytest.mark.skipif(not BROWSER, reason="needs chromium or google-chrome on PATH"),
    pytest.mark.skipif(not shutil.which("make"), reason="needs make"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A new kit, with a student's own files copied over the bundled ones."""
    folder = tmp_path_factory.mktemp("lab") / "kit"
    Kit.recsys("init", folder)
    Kit.write_data(folder / "data", users=60, items=50)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    """Where `make lab` sends the student's browser."""
    home, opened = folder.parent, folder.parent / "opened"
    (home / "browser.py").write_text(f"import sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])")
    settings = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    env = os.environ | settings | {"BROWSER": f"'{sys.executable}' '{home / 'browser.py'}' %s"}
    env.pop("RECSYS_OUT", None)
    installed = ["--assume-old=.venv/requirements.txt", f"BIN='{sysconfig.get_path('scripts')}'"]
    make = [
        "make",
        "-f",
        ROOT / "Makefile",
        "lab",
        *installed,
        f"LAB_OPTIONS={' '.join(LAB_OPTIONS)}",
    ]
    with subprocess.Popen(make, cwd=folder, env=env) as server:
        try:
            eventually(lambda: server.poll() or (opened.exists() and opened.read_text()))
            yield opened.read_text()
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in psutil.Process(server.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


@pytest.fixture(scope="module")
def page(address):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=OFFLINE)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        yield page
        browser.close()


def opened_lesson(page, number):
    """The lesson's tab, once its kernel is ready."""
    notebook = page.locator(".jp-NotebookPanel", has=page.locator("h1", has_text=f"{number} ·"))
    expect(notebook.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_visible()
    return notebook


def retype_and_run(page, cell, source):
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    page.keyboard.press("ControlOrMeta+Enter")


def test_make_lab_opens_the_first_lesson_with_its_maths_typeset(page):
    notebook = opened_lesson(page, "01")
    expect(notebook.locator("mjx-container").first).to_be_attached()
    expect(notebook.locator("mjx-merror")).to_have_count(0)


def test_long_work_shows_a_progress_bar_that_then_goes(page, folder):
    cell = opened_lesson(page, "01").locator(".jp-CodeCell").first
    retype_and_run(
        page,
        cell,
        "import os, time\n"
        "from recsys_utils.system.progress import progress\n"
        "for _ in progress(range(2000), 'Waiting'):\n"
        "    time.sleep(0 if os.path.exists('seen') else 0.1)",
    )
    expect(cell.locator(".widget-hprogress")).to_be_visible()
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Waiting")
    (folder / "notebooks/seen").touch()
    expect(cell.locator(".widget-hprogress")).to_be_hidden()


@pytest.fixture(scope="module")
def last_lesson(page, folder):
    """Lesson 09, opened from the file browser, after Run All with no exercise solved."""
    opened_lesson(page, "01")  # or it would take the focus back as it finishes opening
    page.locator(".jp-DirListing-item", has_text="09_submission").dblclick()
    notebook = opened_lesson(page, "09")
    notebook.locator("h1").click()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    eventually((folder / "report/generated/09.json").exists)
    return notebook


def test_a_lesson_runs_to_the_end_and_writes_the_result(last_lesson, folder):
    expect(last_lesson).to_contain_text("This folder has no key")
    expect(last_lesson.locator("mjx-container[display=true]").first).to_be_attached()
    expect(last_lesson.locator("mjx-merror, [data-mime-type$='jupyter.stderr']")).to_have_count(0)
    lines = (folder / "data/result.txt").read_text().splitlines()
    assert [line.split(":")[0] for line in lines] == (folder / "data/test.txt").read_text().split()


def test_an_exercise_gives_a_hint_and_then_accepts_the_answer(page, last_lesson):
    cell = last_lesson.locator(".jp-CodeCell", has_text='lesson.check("line"')
    reply = cell.locator(".jp-OutputArea")
    answer = 'lesson.check("line", lambda u, row, ids: u + ": " + ",".join(ids[c] for c in row{}))'
    expect(reply).to_contain_text("Not solved yet.")
    retype_and_run(page, cell, answer.format(""))
    expect(reply).to_contain_text("Leave the empty places out.")
    retype_and_run(page, cell, answer.format(" if c >= 0"))
    expect(reply).to_contain_text("Correct.")


def test_the_widget_shows_the_list_that_a_user_gets(last_lesson, folder):
    widget = last_lesson.locator(".jupyter-widget-tab")
    titles = widget.locator("tbody tr:visible td:first-of-type")
    for line in (folder / "data/result.txt").read_text().splitlines()[:2]:
        user, items = line.split(": ")
        widget.get_by_label("User", exact=True).fill(user)
        expect(titles).to_have_text([f"item {item}" for item in items.split(",")])
    expect(widget).to_contain_text("because you liked")

    widget.get_by_role("tab", name="Your own taste").click()
    suggested = titles.first.inner_text()
    widget.get_by_label("Add", exact=True).fill(suggested)
    last_lesson.page.keyboard.press("Enter")
    expect(titles.filter(has_text=suggested)).to_have_count(0)  # one's own likes are not offered

    widget.get_by_role("tab", name="Similar items").click()
    widget.get_by_label("Title").fill("no such film")
    expect(widget).to_contain_text('No titles match "no such film".')
    widget.get_by_label("Title").fill("item 120")
    expect(titles).to_have_count(10)
