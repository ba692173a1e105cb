"""Makes docs/report.png: the headline and the curves of the README's run.

    cargo build && python scripts/report_picture.py

It needs chromium on PATH, and the packages playwright and pillow. The page uses the font Inter
where it is installed (Debian's fonts-inter).
"""

import io
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
from browser import chromium  # noqa: E402
from guide_reader import Reader, readme_example  # noqa: E402

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "pit-harness"
WIDTH, MARGIN = 1120, 16


def strip(page: Page, first: str, last: str) -> Image.Image:
    """The page's whole width, from the top of one element to the bottom of another."""
    top, bottom = (page.locator(it).first.bounding_box() for it in (first, last))
    y = top["y"] - MARGIN
    clip = {"x": 0, "y": y, "width": WIDTH, "height": bottom["y"] + bottom["height"] + MARGIN - y}
    return Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Reader(PROGRAM, Path(folder)).follow(readme_example())
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=2)
        page.goto((Path(folder) / "my-run" / "report.html").as_uri())
        parts = [strip(page, "h1", ".verdict"), strip(page, "#returns figure", "#returns figure")]
    picture = Image.new("RGB", (parts[0].width, sum(part.height for part in parts)))
    picture.paste(parts[0])
    picture.paste(parts[1], (0, parts[0].height))
    palette = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette.save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    main()
