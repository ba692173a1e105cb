"""Ways to read a page, and the receipt beside it."""

import json


def read_body(folder):
    return json.loads((folder / "receipt.json").read_text())["body"]


def figures(locator):
    return locator.locator("data").evaluate_all("all => all.map(it => Number(it.value))")
