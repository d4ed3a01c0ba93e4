"""A real lab, lecture 03's, under stress in JupyterLab and Chromium, in the dark theme on a high-density screen."""

import ast
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.lectures import definition_cells, is_lab, lectures, sections

pytest.importorskip("playwright")
from playwright.sync_api import expect  # noqa: E402

from tools import browser, slides  # noqa: E402

pytestmark = pytest.mark.skipif(not browser.chromium(), reason="needs Chromium")
expect.set_options(timeout=60_000)

PROBES = """
import gc, time, ipywidgets, psutil
started, finished, plain_train = [], [], train
def train(learning_rate=0.04, init_scale=1.0, width=2, loss=squared_loss, seed=0):
    started.append(learning_rate)
    for progress in plain_train(learning_rate, init_scale, width, loss, seed):
        time.sleep(pause)
        yield progress
    finished.append(learning_rate)
pause = 0
def lab(): return next(iter(Lab._open.values()))
def megabytes(): gc.collect(); return psutil.Process().memory_info().rss / 1e6
def widget_count(): return sum(type(o) is ipywidgets.Layout and o.comm is not None for o in gc.get_objects())
"""


def in_kernel(page, expression, code=""):
    reply = page.evaluate(
        """async ([code, value]) => {
            const request = {code, user_expressions: {value}, store_history: false};
            return (await notebook.sessionContext.session.kernel.requestExecute(request).done).content;
        }""",
        [code, expression],
    )
    return ast.literal_eval(reply["user_expressions"]["value"]["data"]["text/plain"])


def settle(page, rate):
    """Wait until the run for this learning rate has finished, and is the one on the screen."""
    for _ in range(600):
        state = in_kernel(page, "lab().run.done, lab().run.settings['learning_rate'], lab().image.value.hex()[-4000:]")
        shown = page.locator(".widget-image").evaluate(
            """async (image) => [...new Uint8Array(await (await fetch(image.src)).arrayBuffer()).slice(-2000)]"""
        )
        if state == (True, rate, bytes(shown).hex()):
            return expect(page.locator("[data-run=done]")).to_have_count(1)
        page.wait_for_timeout(100)
    raise AssertionError(f"the lab never settled on {rate}")


def press(page, *keys):
    """Work the learning rate from the keyboard, and return the value that it then shows."""
    page.get_by_role("slider").first.focus()
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_timeout(500)
    return float(page.locator(".widget-readout").first.text_content())


def run_lab_cell(page):
    page.evaluate("notebook.content.activeCellIndex = notebook.content.widgets.length - 1")
    browser.command(page, "notebook:run-cell")


@pytest.fixture(scope="class")
def session():
    grouped = sections(lectures("03")[0])[:8]
    (lab,) = filter(is_lab, grouped[-1])
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in [*definition_cells(grouped), PROBES, lab]])
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    dark = browser.SETTINGS | {"apputils-extension/themes": {"theme": "JupyterLab Dark"}}
    with browser.opened(notebook, settings=dark, density=2) as page:
        yield page


class TestOneLab:
    @pytest.fixture
    def page(self, session):
        in_kernel(session, "0", "pause = 0")
        run_lab_cell(session)
        settle(session, 0.04)
        in_kernel(session, "0", "started.clear(); finished.clear()")
        return session

    def test_fifty_quick_changes_end_on_the_last_with_no_backlog(self, page):
        in_kernel(page, "0", "pause = 0.002")
        rate = press(page, *["ArrowRight"] * 50)
        settle(page, rate)
        assert rate == 0.4 and in_kernel(page, "finished") == [0.4]

    def test_memory_is_level_over_500_changes(self, page):
        settle(page, press(page, *["ArrowRight"] * 50))
        before = in_kernel(page, "megabytes()")
        for _ in range(10):
            for key in ["ArrowLeft"] * 25 + ["ArrowRight"] * 25:
                page.keyboard.press(key, delay=25)
        settle(page, 0.4)
        assert in_kernel(page, "len(started)") > 100 and in_kernel(page, "megabytes()") < before + 25

    def test_running_the_cell_50_times_leaves_one_lab(self, page):
        for _ in range(3):
            run_lab_cell(page)
        memory, widgets = in_kernel(page, "megabytes(), widget_count()")
        for _ in range(50):
            run_lab_cell(page)
        settle(page, 0.04)
        assert in_kernel(page, "widget_count()", "started.clear()") == widgets
        assert in_kernel(page, "megabytes()") < memory + 60  # one lab's pictures take 20
        settle(page, press(page, "ArrowRight"))
        assert in_kernel(page, "started") == [0.042]

    def test_stop_and_interrupts_leave_the_lab_usable(self, page):
        in_kernel(page, "0", "pause = 0.1")
        press(page, "ArrowRight")
        expect(page.locator("[data-run=running]")).to_be_visible()
        page.get_by_role("button", name="stop", exact=True).click()
        expect(page.locator("[data-run=stopped]")).to_be_visible()
        press(page, "ArrowRight")
        page.evaluate("notebook.sessionContext.session.kernel.interrupt()")
        page.evaluate("""() => {
            const code = "pause = 0; time.sleep(600)";
            window.sleeping = notebook.sessionContext.session.kernel.requestExecute({code, stop_on_error: false}).done;
        }""")
        rate = press(page, "ArrowRight")  # while the kernel is busy
        page.wait_for_timeout(1000)
        page.evaluate("async () => { await notebook.sessionContext.session.kernel.interrupt(); await sleeping; }")
        settle(page, rate)
        settle(page, press(page, "PageUp"))

    def test_every_control_works_from_the_keyboard(self, page):
        press(page)
        visited = []
        while "too slow" not in visited:
            assert len(visited) < 20, visited
            page.keyboard.press("Tab")
            visited.append(page.evaluate("document.activeElement.role || document.activeElement.textContent"))
        assert visited.count("slider") == 2 and {"squaredmargin", "reset", "stop", "new seed"} <= set(visited)
        page.keyboard.press("Space")
        settle(page, 0.001)

    def test_it_is_sharp_and_legible_in_the_dark(self, page):
        assert page.locator(".widget-image").evaluate("(image) => image.naturalWidth >= 2 * image.clientWidth")
        assert page.locator("body").get_attribute("data-jp-theme-light") == "false"
        for words in page.locator(".widget-label, .widget-readout, [data-run], .widget-html-content b").all():
            colour = words.evaluate("(element) => getComputedStyle(element).color")
            assert min(map(int, re.findall(r"\d+", colour)[:3])) > 180


def test_a_lecture_presents_uncut_with_its_lab_live():
    assert list(slides.faults_of(nbformat.read(lectures("00")[0], as_version=4))) == []


def test_the_book_reads_and_searches_offline_on_a_phone(tmp_path):
    pytest.importorskip("myst_nb")
    from tools import book

    book.build(tmp_path)
    with browser.new_page(width=375, height=740) as page:
        outside = []
        page.route(re.compile("^https?:"), lambda route: (outside.append(route.request.url), route.abort()))
        for path in lectures():
            page.goto((tmp_path / "notebooks" / path.with_suffix(".html").name).as_uri())
            page.evaluate("MathJax.startup.promise")
            labs = sum(map(is_lab, sum(sections(path), [])))
            assert page.locator("img[alt^='Lab. Goal']").count() == labs
            assert page.locator("mjx-container").count() and not page.locator("mjx-merror").count()
            assert "$" not in "".join(page.locator("article p").all_inner_texts())
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.goto((tmp_path / "search.html").as_uri() + "?q=Lyapunov")
        expect(page.locator("#search-results a").first).to_contain_text("Neurons")
        assert not outside
