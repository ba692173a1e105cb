"""Fixtures that every end-to-end test shares."""

import json
import os
import re
import shutil
import ssl
import subprocess
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from model_server import ModelServer
from pages import settled
from run_files import ROOT, Run, contents, write_daily_index
from small_disk import on_a_small_disk


@pytest.fixture(scope="session")
def program():
    """The command that cargo built."""
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "pit-harness"


@pytest.fixture(scope="session")
def cli(program):
    """Runs `pit-harness`, checks its exit code, and gives the finished process."""

    def run(*words, code=0, cwd=None, env=None, timeout=300):
        done = subprocess.run(
            [program, *map(str, words)],
            cwd=cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "panicked" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo(cli, tmp_path_factory):
    """The demo's folder, which no test may change."""
    folder = tmp_path_factory.mktemp("demo") / "demo"
    assert "report.html" in cli("demo", "--out", folder).stdout
    before = contents(folder)
    yield folder
    assert contents(folder) == before


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def disk(tmp_path):
    """A folder for `on_a_small_disk`."""
    (tmp_path / "disk").mkdir()
    try:
        on_a_small_disk(tmp_path / "disk", 1, ["true"], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a mount namespace cannot be had here")
    return tmp_path / "disk"


@pytest.fixture(scope="session")
def real_data():
    """The folder of real EDGAR and market files."""
    folder = os.environ.get("PIT_HARNESS_TEST_DATA")
    if not folder:
        pytest.skip("PIT_HARNESS_TEST_DATA is not set, so there is no real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real_release(cli, real_data, tmp_path_factory):
    """The first quarter of 2023, from its XBRL index, submissions JSON and SVB's stamp."""
    release = tmp_path_factory.mktemp("real") / "RELEASE"
    sources = [real_data / "edgar" / name for name in ("quarterly", "submissions", "stamps")]
    cli("build", *sources, "--out", release, "--start", "2023-01-01", "--end", "2023-03-31")
    return release


@pytest.fixture(scope="session")
def example_release(cli, tmp_path_factory):
    """Ten days of 8-Ks with the counts of a published run. Only those of the 10th are stamped."""
    folder = tmp_path_factory.mktemp("example")
    counts = {1: 413, 2: 347, 3: 254, 6: 308, 7: 305, 8: 239, 9: 368, 10: 383, 13: 442, 14: 298}
    filed = {
        day: write_daily_index(folder / "sources", date(2023, 3, day), count)
        for day, count in counts.items()
    }
    # Against the bell at 14:30Z: 74 early, 308 seven hours late, and one later still.
    times = ["13:00:00"] * 74 + ["21:30:00"] * 308 + ["22:23:03"]
    stamps = [f"{it},2023-03-10T{time}Z\n" for it, time in zip(filed[10], times, strict=True)]
    (folder / "sources" / "stamps.csv").write_text("accession,acceptance_at\n" + "".join(stamps))
    cli("build", folder / "sources", "--out", folder / "RELEASE")
    return folder / "RELEASE"


@pytest.fixture
def run_grid(cli, example_release, tmp_path):
    """Runs a config, by default on the example release, in a folder of its own."""

    def run(*flags, folder=tmp_path, code=0, env=None, **config):
        folder.mkdir(exist_ok=True)
        (folder / "run.json").write_text(
            json.dumps({"bundle_path": example_release} | config, default=str)
        )
        outputs = ["--trajectory", "trajectory.jsonl", "--receipt", "receipt.json"]
        done = cli("run", "--config", "run.json", *outputs, *flags, cwd=folder, code=code, env=env)
        return Run(folder, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed one for 127.0.0.1: its `path`, and `secure(server)` to serve with it."""
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate")
    folder = tmp_path_factory.mktemp("certificate")
    words = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    subprocess.run(f"openssl {words} {extensions}".split(), cwd=folder, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")

    def secure(server):
        server.socket = tls.wrap_socket(server.socket, server_side=True)

    return SimpleNamespace(path=str(folder / "cert.pem"), secure=secure)


@pytest.fixture(scope="session")
def body_sha256():
    """The function that the manual gives for recomputing a receipt's hash."""
    page = (ROOT / "docs" / "formats.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {"__name__": "manual"}
    exec(code, names)
    return names["body_sha256"]


@pytest.fixture(scope="module")
def browser():
    # Only the tests of pages need Playwright.
    from browser import CHROMIUM, chromium

    if CHROMIUM is None:
        pytest.skip("there is no chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def view(browser):
    """Opens a page as a phone would. It must fit, log nothing, request nothing and run no text."""
    context = browser.new_context(viewport={"width": 360, "height": 740}, offline=True)
    context.set_default_timeout(180_000)  # A loaded machine is slow to draw.
    opened, requests, complaints = [], [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(error.error))

    def view(folder):
        page = context.new_page()
        opened.append((folder / "report.html").as_uri())
        page.goto(opened[-1])
        return settled(page)

    yield view
    for page in context.pages:
        page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        assert "NaN" not in re.sub(r"<script.*?</script>", "", page.inner_html("main"))
    context.close()
    assert (requests, complaints) == (opened, [])


@pytest.fixture(scope="session")
def outlooks(cli, tmp_path_factory):
    """The release of the companies in skill_runs.py."""
    from skill_runs import build_release

    return build_release(cli, tmp_path_factory.mktemp("outlooks"))
