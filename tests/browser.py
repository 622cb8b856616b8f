"""Real JupyterLab on loopback, in headless Chromium.

    with jupyterlab(folder) as lab:
        lab.write("demo.ipynb", ["import mrlab", "mrlab.corpus('tiny')"])
        lab.open("demo.ipynb")
        lab.run_all()
        lab.set_theme("JupyterLab Dark")
        lab.page.screenshot(path="dark.png")

JupyterLab draws only the cells in view: for a whole lab, ask for a tall window with `height`.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import nbformat
from playwright.sync_api import Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # offline
]
PATIENCE = 90  # seconds


@dataclass
class Lab:
    page: Page
    folder: Path
    url: str
    token: str
    requests: list = field(default_factory=list)  # every address that the page asked for

    def write(self, name, cells):
        """Make a notebook of these code cells."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)

    def open(self, name):
        """Open a notebook alone, and wait for its kernel."""
        self.page.goto(f"{self.url}doc/tree/{quote(name)}?token={self.token}")
        self.page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext
                ?.session?.kernel?.connectionStatus === "connected" """
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **args):
        """Run one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, args])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def outputs(self):
        """Each cell's outputs, as the notebook's file would hold them."""
        notebook = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
        return [cell.get("outputs", []) for cell in notebook["cells"]]

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=theme)
        self.page.locator(f'body[data-jp-theme-name="{theme}"]').wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")


@contextmanager
def jupyterlab(folder, width=1280, height=1000, program=("jupyterlab",)):
    """Serve `folder`, with settings of its own, and stop the server afterwards."""
    with _server(Path(folder), program) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE * 1000)
        lab = Lab(page, Path(folder), url, token)
        page.on("request", lambda request: lab.requests.append(request.url))
        try:
            yield lab
        finally:
            browser.close()


@contextmanager
def _server(folder, program):
    token = secrets.token_hex(16)
    with TemporaryDirectory() as scratch:
        home, log = Path(scratch), Path(scratch, "server.log")
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        variables = os.environ | {name: str(home / name) for name in places}
        variables.pop("MPLBACKEND", None)
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        _never_ask_about_news(home / "JUPYTER_CONFIG_DIR")
        with log.open("wb") as stream:
            server = subprocess.Popen(
                [sys.executable, "-m", *program, *options],
                cwd=folder,
                env=variables | {"JUPYTER_TOKEN": token},
                stdout=stream,
                stderr=stream,
            )
        try:
            yield _wait_for_url(server, home / "JUPYTER_RUNTIME_DIR", log), token
        finally:
            server.terminate()  # it stops its kernels first
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()


def _never_ask_about_news(config):
    folder = config / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    folder.mkdir(parents=True)
    settings = {"fetchNews": "false", "checkForUpdates": False}
    (folder / "notification.jupyterlab-settings").write_text(json.dumps(settings))


def _wait_for_url(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in log.read_text(errors="replace"):
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")
