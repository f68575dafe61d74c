from itertools import combinations

import pytest

pytestmark = pytest.mark.browser

WIDTH = 360
CRAMPED_TARGETS = """() => [...document.querySelectorAll("a[href], button, input, select, summary")]
  .filter((target) => target.checkVisibility() && !target.matches(".prose a"))
  .map((target) => (target.matches("[type=radio], [type=checkbox]") ? target.parentNode : target))
  .filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44
    || (it.matches("button") && it.scrollWidth > it.clientWidth))
  .map((target) => target.outerHTML.slice(0, 100))"""
VIEWS = {
    "search?q=why did we pick Fastlane&profile=fast": ["#show-filters", "#ask", ".citation"],
    "search?q=ForecastCache&profile=fast": [".hit.code .narrow-only", ".hit summary"],
    "library": ["#narrowing summary", ".source input", ".source .title", "#reader summary"],
    "about": [".erase-all", ".modal li"],
    "activity": [".deed"],
    "review": ["[data-action=turn]"],
    "board": [".face h6"],
    "status": [".tiles"],
    "graph?entity=Puddle": [".center"],
}
"""What to press in each, in turn."""


def test_a_phone_has_large_targets_and_nothing_overlaps(visit, expect, library):
    library.review("notes/Nimbus.md", "again", at="2025-01-01")
    page = visit(viewport={"width": WIDTH, "height": 740}, color_scheme="dark")
    for address, parts in VIEWS.items():
        page.goto(f"/#{address}")
        for part in parts:
            page.locator(part).first.click()
        assert page.evaluate(CRAMPED_TARGETS) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH, address
        page.locator(".modal").evaluate_all("dialogs => dialogs.forEach((it) => it.close())")
    library.retract(*(event.id for event in library.events()))

    for width in (WIDTH, 1000):
        page.set_viewport_size({"width": width, "height": 740})
        labels = page.locator(".node span, .center")
        boxes = labels.evaluate_all("all => all.map((label) => label.getBoundingClientRect())")
        assert len(boxes) > 20
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1

    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", dark)
