"""The NYSE calendar against `exchange_calendars`."""

import subprocess

import exchange_calendars


def test_every_session_and_bell_agrees_with_exchange_calendars(program):
    printed = subprocess.check_output([program.parent / "examples" / "sessions"], text=True)
    ours = {day: bells for day, *bells in map(str.split, printed.splitlines())}

    calendar = exchange_calendars.get_calendar("XNYS", start="1993-01-01", end="2050-12-31")
    theirs = {
        f"{day:%Y-%m-%d}": [f"{bell:%Y-%m-%dT%H:%M:%SZ}" for bell in bells]
        for day, *bells in zip(calendar.sessions, calendar.opens, calendar.closes, strict=True)
    }

    assert len(ours) > 14_000
    assert ours == theirs
