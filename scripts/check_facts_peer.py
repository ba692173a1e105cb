"""Holds the standard items of `pit_facts` against edgartools, on the same companyfacts files.

    PYTHONPATH=python python scripts/check_facts_peer.py FILE...

Needs edgartools (6.6.0 was used), and the package with its extension. Neither uses the network.
It prints each difference with its cause, and fails on one that has none of the known causes.
"""

import argparse
import gzip
import json
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import pit_harness
from edgar.entity.parser import EntityFactsParser
from edgar.ttm.calculator import TTMCalculator

SAME_NAME = "revenue cost_of_revenue gross_profit research_and_development operating_income"
SAME_NAME += " net_income inventory long_term_debt operating_cash_flow"
# It has no item for dividends per share or for the diluted count of shares.
ITEMS = {name: name for name in SAME_NAME.split()} | {
    "income_tax": "income_tax_expense",
    "eps_basic": "earnings_per_share_basic",
    "eps_diluted": "earnings_per_share_diluted",
    "shares_outstanding": "common_shares_outstanding",
    "cash": "cash_and_equivalents",
    "current_assets": "total_current_assets",
    "assets": "total_assets",
    "current_liabilities": "total_current_liabilities",
    "liabilities": "total_liabilities",
    "equity": "stockholders_equity",
    "capital_expenditure": "capex",
}
LAST_DAY = date(2100, 1, 1)
UNEXPLAINED = "UNEXPLAINED"

Json = dict[str, Any]


class Company:
    def __init__(self, path: Path, folder: str) -> None:
        text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        self.theirs = EntityFactsParser.parse_company_facts(json.loads(text))
        pit_harness.build(path, folder)
        self.world = pit_harness.WindowWorld(pit_harness.Bundle.load(folder).rows())

    def ours(self, concept: str, after: date, revisions: bool = False) -> list[Json]:
        """All periods, once the day `after` is over."""
        at = datetime.combine(after + timedelta(1), datetime.min.time(), UTC)
        tools = self.world.toolbox(at)
        return tools.pit_facts(str(self.theirs.cik), [concept], "any", 999, revisions)["facts"]

    def stated(self, item: str) -> Iterator[Any]:
        """The fact that edgartools gives for each fiscal period."""
        periods = {f"{it.fiscal_year}-{it.fiscal_period}" for it in self.theirs}
        for period in sorted(periods):
            if found := self.theirs.get_concept(ITEMS[item], period, return_metadata=True):
                yield self.theirs.get_fact(found["tag_used"], period)

    def derived(self, tag: str) -> Iterator[Any]:
        quarters = TTMCalculator([it for it in self.theirs if it.concept == tag]).quarterize()
        return (it for it in quarters if "derived" in (it.calculation_context or ""))

    def judge(self, item: str, fact: Any, is_derived: bool) -> tuple[str, Json | None]:
        """A stated value is compared as of its filing, and a derived one with all filings known."""
        day, tag = LAST_DAY if is_derived else fact.filing_date, fact.concept.split(":")[-1]
        own = next(of_period(self.ours(item, day), fact), None)
        if own is None:
            return "edgartools alone gives it", None
        if own["value"] == fact.numeric_value:
            return "agree", own
        if own["tag"] != tag:
            same_tag = next(of_period(self.ours(tag, day), fact), {})
            if same_tag.get("value") == fact.numeric_value:
                return f"edgartools takes {tag}, and we {own['tag']}", own
        if is_derived and not own["derived"]:
            return "a filing states the quarter that edgartools derives", own
        if is_derived and any(self.has_one_restated_term(it, fact) for it in (item, tag)):
            return "edgartools sets a restated period against one that is not", own
        return UNEXPLAINED, own

    def has_one_restated_term(self, concept: str, quarter: Any) -> bool:
        """Whether one of the year to date and the period before it was restated, and one not."""
        eve, facts = quarter.period_start - timedelta(1), self.ours(concept, LAST_DAY, True)
        facts = [it for it in facts if not it["derived"] and it["start"] < str(eve - timedelta(9))]
        is_restated = set()
        for end in (eve, quarter.period_end):
            ending = [it for it in facts if it["end"] == str(end)]
            longest = [it for it in ending if it["start"] == min(it["start"] for it in ending)]
            is_restated.add(bool(longest) and longest[0]["value"] != longest[-1]["value"])
        return len(is_restated) == 2


def of_period(facts: list[Json], theirs: Any) -> Iterator[Json]:
    for fact in facts:
        start = fact["start"] and date.fromisoformat(fact["start"])
        is_near = start and theirs.period_start and abs(start - theirs.period_start).days <= 3
        if fact["end"] == str(theirs.period_end) and (is_near or start == theirs.period_start):
            yield fact


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    warnings.simplefilter("ignore")
    counts: Counter[tuple[str, str]] = Counter()
    for path in parser.parse_args().files:
        with tempfile.TemporaryDirectory() as folder:
            company = Company(path, folder)
        for item in ITEMS:
            stated = list(company.stated(item))
            tags = sorted({it.concept for it in stated if it.unit == "USD" and it.period_start})
            derived = [quarter for tag in tags for quarter in company.derived(tag)]
            for kind, facts in [("stated", stated), ("derived", derived)]:
                for fact in facts:
                    verdict, own = company.judge(item, fact, kind == "derived")
                    counts[kind, verdict] += 1
                    if verdict != "agree":
                        values = f"{own and own['value']} against {fact.numeric_value}"
                        print(f"{path.name} {item} to {fact.period_end}: {values}; {verdict}")
    for (kind, verdict), count in sorted(counts.items()):
        print(f"{count:>6} {kind}: {verdict}")
    return int(any(verdict == UNEXPLAINED for _, verdict in counts))


if __name__ == "__main__":
    sys.exit(main())
