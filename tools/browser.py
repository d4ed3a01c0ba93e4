"""Open a notebook in real JupyterLab, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

from tools.lectures import ROOT

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep off-screen cells in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def chromium() -> str | None:
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def new_page(width: int = 1280, height: int = 900, density: int = 1) -> Iterator[Page]:
    with sync_playwright() as play, play.chromium.launch(executable_path=chromium(), args=QUIET) as browser:
        yield browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=density)


@contextmanager
def jupyterlab(folder: Path, settings: dict[str, Any]) -> Iterator[str]:
    """Serve a folder on localhost with private settings. Yields the address, with its token."""
    for name, values in settings.items():
        file = folder / f".settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    token, runtime = secrets.token_hex(16), folder / ".runtime"
    private = {
        "JUPYTER_TOKEN": token,
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTERLAB_SETTINGS_DIR": str(folder / ".settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / ".workspaces"),
        "PYTHONPATH": str(ROOT),
    }
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    command = [sys.executable, "-m", "jupyterlab", *options, "--LabApp.extension_manager=readonly"]
    server = subprocess.Popen(command, cwd=folder, env=os.environ | private, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while not list(runtime.glob("jpserver-*-open.html")):
            if time.monotonic() > deadline or server.poll() is not None:
                raise RuntimeError("JupyterLab did not start")
            time.sleep(0.1)
        port = json.loads(next(runtime.glob("jpserver-*.json")).read_text(encoding="utf-8"))["port"]
        yield f"http://localhost:{port}/lab?token={token}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def opened(notebook: Any, run: bool = True, settings: dict[str, Any] = SETTINGS, **screen: int) -> Iterator[Page]:
    """A page that shows a copy of the notebook, after Run All. In its scripts, `notebook` is the open document."""
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder), settings) as address,
        new_page(**screen) as page,
    ):
        nbformat.write(notebook, Path(folder, "lecture.ipynb"))
        page.goto(address)
        page.wait_for_selector(".jp-Launcher")
        page.evaluate(
            """async () => {
                await jupyterapp.restored;
                jupyterapp.shell.collapseLeft();
                window.notebook = await jupyterapp.commands.execute("docmanager:open", {path: "lecture.ipynb"});
                await notebook.context.ready;
                await notebook.sessionContext.ready;
                await notebook.sessionContext.session.kernel.info;
            }"""
        )
        if run:
            command(page, "notebook:run-all-cells")
            page.wait_for_selector("[data-run=done]", state="attached")
            if errors := page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_text_contents():
                raise RuntimeError(errors[0])
        yield page


def command(page: Page, name: str, **arguments: Any) -> None:
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args); }", [name, arguments])


def labs_on(page: Page) -> list[Locator]:
    return page.locator(".widget-vbox", has=page.locator("[data-run]")).all()


def time_change(lab: Locator, control: Locator, key: str) -> tuple[float, float]:
    """Press a key on a control. Returns the seconds until a new picture has loaded, and until the last one has."""
    lab.evaluate(
        """(lab) => {
            window.timing = new Promise((resolve) => {
                const pictures = [];
                let pressed, quiet;
                const loaded = () => {
                    pictures.push((performance.now() - pressed) / 1000);
                    clearTimeout(quiet);
                    quiet = setTimeout(() => lab.querySelector("[data-run=running]") || finish(), 400);
                };
                const finish = () => { lab.removeEventListener("load", loaded, true); resolve(pictures); };
                lab.addEventListener("keydown", () => { pressed = performance.now(); }, {once: true, capture: true});
                lab.addEventListener("load", loaded, true);
                setTimeout(() => resolve([]), 30000);
            });
        }"""
    )
    control.press(key)
    pictures = lab.page.evaluate("window.timing")
    if not pictures:
        raise TimeoutError("the lab did not show a new, finished run")
    return pictures[0], pictures[-1]
