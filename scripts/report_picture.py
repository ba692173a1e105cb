"""Makes docs/report.png: the top of the page of the README's agent.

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

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
from browser import chromium  # noqa: E402
from guide_reader import Reader, readme_example  # noqa: E402

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "pit-harness"
WIDTH = 1120


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Reader(PROGRAM, Path(folder)).follow(readme_example())
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=2)
        page.goto((Path(folder) / "my-run" / "report.html").as_uri())
        height = page.locator("#returns table").bounding_box()["y"]
        shot = page.screenshot(
            full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height}
        )
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    palette = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette.save(ROOT / "docs" / "report.png", optimize=True)


if __name__ == "__main__":
    main()
