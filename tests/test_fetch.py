"""`fetch`, against a loopback server. Times are only ever bounded from below."""

import json
import os
import re
import subprocess
import threading
import time
from datetime import datetime

import pytest
from edgar_files import SAMPLES, by_accession, index, tree
from edgar_server import Edgar
from source_files import tools_at, values

DIRECT = {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
ACCESSIONS = [f"0000000901-23-{number:06}" for number in range(1, 7)]
INDEX = "master.20230310.idx"
FACT = {"end": "2022-12-31", "val": 5, "accn": ACCESSIONS[0], "filed": "2023-03-10"}
FACTS = json.dumps(
    {"cik": 901, "facts": {"us-gaap": {"Assets": {"units": {"USD": [FACT]}}}}}
).encode()


@pytest.fixture
def server():
    """Friday's index lists six 8-Ks and a Form 4; Monday's is listed and absent."""
    with Edgar() as edgar:
        submission = (SAMPLES / "submission.txt").read_text()
        lines = [(901, "QUILLWORKS INC", "8-K", "20230310", number) for number in ACCESSIONS]
        lines.append((906, "WITHY LOOMS INC", "4", "20230310", "0000000903-23-000004"))
        edgar.add_index("20230310", index("Mar 10, 2023", [lines[0], *lines]).encode())
        edgar.add_index("20230313", None)
        for number in ACCESSIONS:
            edgar.add_filing(901, number, submission.replace(ACCESSIONS[0], number).encode())
        edgar.files["/files/company_tickers.json"] = (SAMPLES / "company_tickers.json").read_bytes()
        threading.Thread(target=edgar.serve_forever, args=[0.05], daemon=True).start()
        yield edgar
        edgar.closing.set()
        edgar.shutdown()


@pytest.fixture
def command(server, tmp_path):
    def words(*flags, out="raw", **options):
        options = {
            "start": "2023-03-10",
            "end": "2023-03-13",
            "forms": "8-K",
            "user_agent": "Example Ltd data@example.com",
            "throttle_wait": "1",
            "base_url": server.url,
            "out": tmp_path / out,
        } | options
        pairs = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
        return ["fetch", *pairs, *flags]

    return words


@pytest.fixture
def fetch(cli, command):
    def run(*flags, code=0, **options):
        return cli(*command(*flags, **options), code=code, env=DIRECT)

    return run


def test_two_commands_give_a_stamped_release(cli, fetch, server, tmp_path):
    started = time.monotonic()
    done = fetch()
    assert "1 business days without an index, the first on 2023-03-13" in done.stdout
    assert "6   downloaded" in done.stdout
    assert len(server.requests) == 3 + 6 and len(server.times_of(".hdr.sgml")) == 6
    assert all(at >= started + n / 8 for n, at in enumerate(sorted(server.times_of(""))))

    cli("build", tmp_path / "raw", "--out", tmp_path / "release", "--forms", "8-K")
    found = by_accession(tmp_path / "release")
    assert {row["acceptance_at"] for row in found.values()} == {"2023-03-10T13:15:00Z"}
    assert "6   here already" in fetch().stdout
    assert len(server.times_of(".hdr.sgml")) == 6


def test_faults_and_a_kill_change_no_file(fetch, command, program, server, tmp_path):
    fetch("--text", out="calm")
    server.requests.clear()
    server.faults = {
        "index.json": ["busy 200"],
        INDEX: ["throttle 403", "busy 503", "cut", "cut gzip", "cut between lines, unframed"],
        "company_tickers.json": ["gzip"],
        "000001.txt": ["throttle 429", "busy 200"],
        "000002.txt": ["cut between lines, unframed", "cut gzip", "gzip"],
        "000003.txt": ["throttle 200", "cut"],
        "000006.txt": ["stall"],
    }
    with subprocess.Popen([program, *command("--text")], env=os.environ | DIRECT) as process:
        try:
            assert server.stalled.wait(120)
            assert "another fetch" in fetch("--text", code=2).stderr
        finally:
            process.kill()
    assert tree(tmp_path / "raw").items() < tree(tmp_path / "calm").items()
    (tmp_path / "raw" / "indexes" / ".pit-draft-left").write_text("what a kill in mid-write leaves")

    fetch("--text")
    assert not any(server.faults.values())
    assert tree(tmp_path / "raw") == tree(tmp_path / "calm")
    throttled, again, *_ = server.times_of(INDEX)
    assert again - throttled >= 1


def test_a_throttled_day_is_never_called_empty(fetch, server, tmp_path):
    server.faults = {INDEX: ["throttle 403"] * 9}
    done = fetch(code=1)
    assert done.stderr.count("SEC is throttling") == 3 and "--user-agent" in done.stderr
    assert len(server.times_of(INDEX)) == 4
    assert not done.stdout and not tree(tmp_path / "raw")


def test_one_bad_filing_does_not_stop_the_others(fetch, server, tmp_path):
    server.faults = {"000002.hdr.sgml": ["busy 503"] * 6}
    message = fetch(code=1).stderr
    assert "000002.hdr.sgml: the server answered 503" in message and "1 of 6 filings" in message
    assert "1   downloaded" in fetch().stdout


def test_an_absent_header_falls_back_and_an_absent_filing_is_counted(fetch, server, tmp_path):
    server.files = {path: body for path, body in server.files.items() if "1.hdr" not in path}
    done = fetch(forms="8-K,4")
    assert "1   not on the server" in done.stdout and "0000000903-23-000004" in done.stderr
    assert f"filings/2023-03-10/{ACCESSIONS[0]}.txt" in tree(tmp_path / "raw")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"user_agent": "curl"}, "name and e-mail"),
        ({"end": "2023-03-01"}, "ends before it starts"),
        ({"start": "2023-04-03", "end": "2023-04-03"}, "no daily index"),
        ({"forms": "8K"}, "has the form `8K`"),
    ],
)
def test_bad_flags_are_explained(fetch, options, cause):
    assert cause in fetch(code=2, **options).stderr


def test_real_files_come_through_secs_own_errors(cli, fetch, server, real_data, tmp_path):
    edgar = real_data / "edgar"
    server.errors = {int(f.name[:3]): f.read_bytes() for f in (edgar / "error-replies").iterdir()}
    listing = (edgar / "listings" / "daily-index-qtr.json").read_bytes()
    server.files = {"/Archives/edgar/daily-index/2023/QTR1/index.json": listing}
    filings = {
        "20230306": (72333, "0000072333-23-000015"),
        "20230315": (796343, "0000796343-23-000044"),
    }
    for day, (cik, accession) in filings.items():
        printed = datetime.strptime(day, "%Y%m%d").strftime("%b %e, %Y")
        server.add_index(day, index(printed, [(cik, "", "8-K", day, accession)]).encode())
        server.add_filing(cik, accession, (edgar / "filings" / f"{accession}.txt").read_bytes())
    server.faults = {"000015.txt": ["busy 503", "busy 200", "cut"], "000044.txt": ["throttle 403"]}
    done = fetch("--text", start="2023-03-06", end="2023-03-15")
    assert "6 business days without an index" in done.stdout
    cli("build", tmp_path / "raw", "--out", tmp_path / "release")
    adobe = by_accession(tmp_path / "release")["0000796343-23-000044"]
    assert adobe["acceptance_at"] == "2023-03-15T20:06:36Z" and "Record Revenue" in adobe["text"]

    daily = (edgar / "daily" / "master.20200103.idx").read_bytes()
    server.add_index("20200103", daily)
    done = fetch(start="2020-01-03", end="2020-01-03", forms="20-F/A", out="daily")
    listed = set(re.findall(rb"\|20-F/A\|.*/(.*)\.txt", daily))
    assert f"{len(listed)}   not on the server" in done.stdout
    assert tree(tmp_path / "daily") == {"indexes/master.20200103.idx": daily}


def test_another_days_index_and_an_absent_map_are_noticed(server, fetch):
    assert "warning" not in fetch("--text", out="whole").stderr
    server.add_index("20230313", index("Mar 9, 2023", []).encode())
    del server.files["/files/company_tickers.json"]
    warnings = fetch("--text").stderr
    assert "not the index of 2023-03-13" in warnings and "no map of tickers" in warnings


def test_facts_are_fetched_once_and_build(cli, server, tmp_path):
    server.files["/api/xbrl/companyfacts/CIK0000000901.json"] = FACTS
    server.faults["901.json"] = ["cut", "busy 200"]
    words = ["fetch", "--facts=901,902", "--user-agent=Example Ltd data@example.com"]
    words += ["--base-url", server.url, "--out", tmp_path / "raw"]
    assert "no facts for the CIK 902" in cli(*words, env=DIRECT).stderr
    assert "1   here already" in cli(*words, env=DIRECT).stdout
    assert len(server.times_of("901.json")) == 3
    cli("build", tmp_path / "raw", "--out", tmp_path / "release")
    assert values(tools_at(tmp_path / "release", "2023-03-13").pit_facts("901")) == [5]


def test_ssl_cert_file_names_the_trusted_certificates(cli, certificate, tmp_path):
    with Edgar() as edgar:
        certificate.secure(edgar)
        edgar.files["/api/xbrl/companyfacts/CIK0000000901.json"] = FACTS
        threading.Thread(target=edgar.serve_forever, args=[0.05], daemon=True).start()
        words = ["fetch", "--facts=901", "--user-agent=Example Ltd data@example.com"]
        words += [f"--base-url={edgar.url.replace('http', 'https')}", f"--out={tmp_path / 'raw'}"]
        done = cli(*words, code=2, env=DIRECT | {"SSL_CERT_FILE": __file__})
        assert "there is no certificate in it" in done.stderr
        assert edgar.requests == []
        cli(*words, env=DIRECT | {"SSL_CERT_FILE": certificate.path})
        assert edgar.times_of("CIK0000000901.json")
        edgar.shutdown()
