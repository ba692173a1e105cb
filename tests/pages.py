"""Ways to read a page, and the receipt beside it."""

import json


def read_body(folder):
    return json.loads((folder / "receipt.json").read_text())["body"]


def figures(locator):
    return locator.locator("data").evaluate_all("all => all.map(it => Number(it.value))")


def settled(page):
    """Waits until the day that was asked for is unpacked and drawn."""
    page.locator("[aria-busy=true]").first.wait_for(state="detached")
    return page


def turn_to(page, cell=None, day=None):
    """Chooses a cell by its name, and a day by its date or by its place."""
    if cell is not None:
        page.select_option("#cell", label=cell)
        settled(page)
    if day is not None:
        page.select_option("#day", **{"index" if isinstance(day, int) else "value": day})
    return settled(page)


def notes_of(page):
    return "\n".join(page.locator(".notes li").all_inner_texts())


def positions(page):
    """Each row of the day's positions, by its name: its figures, of which a closed one has two."""
    return dict(
        page.locator(".positions :is(tbody, tfoot) tr").evaluate_all(
            """rows => rows.map(row => [
                row.cells[0].textContent,
                [...row.querySelectorAll('data')].map(it => Number(it.value)),
            ])"""
        )
    )


def hidden_or_cut(page):
    """What lies beyond the page's width, or beyond a box that would have to scroll to show it."""
    return page.evaluate(
        """() => [...document.querySelectorAll('main *:not(svg, svg *)')]
            .filter(it => {
                const clips = getComputedStyle(it).overflow !== 'visible';
                const spills = it.scrollWidth > it.clientWidth + 1
                    || it.scrollHeight > it.clientHeight + 1;
                const box = it.getBoundingClientRect();
                const isFolded = it.matches('tr, li') && !it.checkVisibility() && !it.hidden;
                return clips && spills || isFolded || box.right > innerWidth + 1;
            })
            .map(it => it.outerHTML.slice(0, 80))"""
    )
