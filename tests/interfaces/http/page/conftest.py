"""Any script error, CSP report or outside request fails a test."""

import json
import shutil

import pytest

from sennit import Sennit
from sennit.interfaces.http.app import create_app
from tests.interfaces.http.serving import served

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def library(examples_home, tmp_path_factory):
    """The examples. A test that writes takes a `group` of its own."""
    with Sennit(shutil.copytree(examples_home, tmp_path_factory.mktemp("page") / "home")) as opened:
        yield opened


@pytest.fixture(scope="package")
def api(library):
    with served(create_app(library)) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    assert path, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def group(request):
    return request.node.name[:60]


@pytest.fixture
def visit(browser, api):
    faults, pages = [], []

    def open_page(address="", group=None, http=api, **options):
        root = str(http.base_url)
        page = browser.new_page(base_url=root, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(root) or faults.append(r.url))
        if group:
            page.add_init_script(f"localStorage.group ??= {json.dumps(group)}")
        page.goto(f"/{address}")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="package")
def kiln(library, tmp_path_factory):
    """A group with one note, whose three passages are on one subject."""
    sections = {
        "Loading": "Load the kiln with the tallest pots at the back, a finger apart.",
        "Firing": "Fire the kiln slowly until the cones bend, which takes nine hours.",
        "Cooling": "Open the kiln only once it is cool, or the glaze will craze.",
    }
    filler = "Write down what you did in the studio's book, with the date and your name. " * 4
    note = tmp_path_factory.mktemp("pottery") / "kiln.md"
    note.write_text("".join(f"## {name}\n\n{text} {filler}\n\n" for name, text in sections.items()))
    library.index(note, group="kiln")
    return "kiln"
