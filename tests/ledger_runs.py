"""A policy and its assumptions for small backtests, and checks of how their pages are laid out."""

from contextlib import contextmanager

from pages import hidden_or_cut

PLAIN = {
    "dividend_treatment": "ignore",
    "execution_timing": "same_close",
    "cost_model": "none",
    "share_mode": "fractional",
    "holiday_rule": "next_session",
}
POLICY = {"initial_capital": 1000, "start": "2023-03-06", "end": "2023-03-09", "rebalance": "never"}
# A4 less its margins.
PAPER = {"width": 718, "height": 1000}
LAPTOP = {"width": 1280, "height": 720}


@contextmanager
def resized(page, size, media="screen"):
    before = page.viewport_size
    page.set_viewport_size(size)
    page.emulate_media(media=media)
    yield
    page.emulate_media(media="screen")
    page.set_viewport_size(before)


def lost_on_paper(page):
    with resized(page, PAPER, "print"):
        return hidden_or_cut(page)


def is_on_first_screen(locator):
    with resized(locator.page, LAPTOP):
        box = locator.bounding_box()
        return box["y"] + box["height"] <= LAPTOP["height"]


def ticks(chart):
    """The labels of the vertical axis, from the bottom."""
    return chart.locator("text[text-anchor=end]").all_text_contents()
