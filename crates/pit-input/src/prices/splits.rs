//! Which splits must be applied, and which the prices already include.

use pit_base::Error;

use super::bad_row::BadRow;
use super::basis::PriceBasis;
use super::doubt::PriceDoubt;
use super::record::Record;
use super::series::{Dividend, Split};
use super::split_evidence::{Evidence, NEAR, ORDINARY_STEP, Verdict};
use crate::table::{Quoted, quote};

/// From this ratio on, either way, a day's move outweighs a vendor's convention.
const LARGE: f64 = 1.8;
/// Below this ratio, either way, a day's move is no guide at all.
const SMALL: f64 = 1.2;
/// A split's record date or pay date is within this many sessions of its ex-date.
const NEARBY: usize = 5;
/// More than those sessions ever span. Across a halt, as few bars can span months.
const NEARBY_HOURS: i64 = 14 * 24;

/// A symbol's splits, each by date.
#[derive(Default)]
pub(super) struct Splits {
    pub(super) applied: Vec<Split>,
    pub(super) in_prices: Vec<Split>,
    /// Those after the last bar, which the prices cannot show.
    pub(super) later: Vec<Split>,
    /// Those that cannot be right. They stop a job on their day, and put earlier dividends in doubt.
    pub(super) refused: Vec<Split>,
    /// Whether the closes are as traded, if that is known.
    pub(super) is_raw: Option<bool>,
    pub(super) doubts: Vec<PriceDoubt>,
    pub(super) bad_rows: Vec<BadRow>,
}

pub(super) fn judge(
    record: &Record,
    dividends: &[Dividend],
    declared: Option<PriceBasis>,
) -> Splits {
    let basis = declared.or(record.convention());
    let stated = basis.map(verdict_of);
    let evidence = Evidence { record, dividends };
    let mut judge =
        Judge { evidence, stated, is_declared: declared.is_some(), found: Splits::default() };
    let listed = judge.place(record.listed_splits());
    let proven: Vec<_> = listed.iter().map(|(day, split)| judge.prove(*day, *split)).collect();
    // A series has one basis, so the splits that can be judged speak for the others.
    let mut verdicts = proven.iter().flatten().copied().filter(|it| *it != Verdict::Inverted);
    let shared = verdicts.next().filter(|first| verdicts.all(|other| other == *first));
    for (&(day, split), verdict) in listed.iter().zip(proven) {
        match verdict.unwrap_or_else(|| judge.presume(day, split, shared)) {
            Verdict::Shown => judge.found.applied.push(split),
            Verdict::InPrices => judge.found.in_prices.push(split),
            Verdict::Inverted => judge.refuse_inverted(split),
        }
    }
    if stated != Some(Verdict::InPrices) {
        judge.find_unlisted(&listed);
    }
    Splits { is_raw: shared.or(stated).map(|it| it == Verdict::Shown), ..judge.found }
}

struct Judge<'a> {
    evidence: Evidence<'a>,
    /// What the user or the vendor says of every split.
    stated: Option<Verdict>,
    is_declared: bool,
    found: Splits,
}

impl Judge<'_> {
    fn symbol(&self) -> Quoted {
        Quoted(self.evidence.record.symbol.clone())
    }

    /// Each split within the bars, once, with the day on which it took effect.
    fn place(&mut self, listed: Vec<Split>) -> Vec<(usize, Split)> {
        let record = self.evidence.record;
        let mut placed: Vec<(usize, Split)> = Vec::new();
        for (index, &split) in listed.iter().enumerate() {
            let day = record.day_of(split.date);
            if let Some(other) = listed[..index].last().filter(|other| other.date == split.date) {
                let (symbol, Split { date, ratio }) = (quote(&record.symbol), split);
                let cause = format!("{symbol} splits both {} and {ratio} on {date}", other.ratio);
                let hint = "keep one; a 4-for-1 split is 4, and a 1-for-10 reverse split is 0.1";
                self.found.bad_rows.push(BadRow::new(date, Error::new(cause).hint(hint)));
            } else if day == record.bars.len() {
                self.found.later.push(split);
            } else if day > 0 {
                let is_repeat =
                    |it: &mut (usize, Split)| day <= it.0 + NEARBY && are_one(&it.1, &split);
                let misfit = |day| (self.evidence.share_shown(day, split.ratio) - 1.0).abs();
                let (kept, dropped) = match placed.pop_if(is_repeat) {
                    Some(first) if misfit(first.0) <= misfit(day) => (first, Some(split)),
                    first => ((day, split), first.map(|first| first.1)),
                };
                placed.push(kept);
                dropped.into_iter().for_each(|dropped| self.doubt_date(dropped, kept.1));
            }
        }
        for index in 0..placed.len() {
            let (day, split) = placed[index];
            if let Some(day) = self.true_day(day, split.ratio, &placed) {
                placed[index] = (day, Split { date: record.bars.dates[day], ..split });
                self.doubt_date(split, placed[index].1);
            }
        }
        placed.sort_by_key(|(_, split)| split.date);
        placed
    }

    fn doubt_date(&mut self, listed: Split, taken: Split) {
        let (symbol, listed, date) = (self.symbol(), listed.date, taken.date);
        self.found.doubts.push(PriceDoubt::SplitOnAnotherDay { symbol, listed, date });
    }

    /// The day nearby that shows a split, where the listed day does not.
    fn true_day(&self, day: usize, ratio: f64, taken: &[(usize, Split)]) -> Option<usize> {
        let evidence = &self.evidence;
        let seen = |day| evidence.by_adjusted_close(day, ratio).or(evidence.by_move(day, ratio));
        if self.stated == Some(Verdict::InPrices) || seen(day) != Some(Verdict::InPrices) {
            return None;
        }
        (day.saturating_sub(NEARBY).max(1)..evidence.record.bars.len().min(day + NEARBY + 1))
            .filter(|&other| taken.iter().all(|it| it.0 != other))
            .filter(|&other| seen(other) == Some(Verdict::Shown))
            .min_by_key(|other| other.abs_diff(day))
    }

    /// The verdict of the strongest evidence, if any settles it.
    fn prove(&mut self, day: usize, Split { date, ratio }: Split) -> Option<Verdict> {
        let by_columns = self.evidence.by_adjusted_close(day, ratio);
        let by_move = self.evidence.by_move(day, ratio);
        let (is_large, looks_inverted) = (size(ratio) >= LARGE, self.looks_inverted(day, ratio));
        if by_columns.map_or(is_large && looks_inverted, |it| it == Verdict::Inverted) {
            return Some(Verdict::Inverted);
        }
        let stated = if self.is_declared { self.stated } else { by_columns.or(self.stated) };
        let Some(stated) = stated else {
            // An inverted split of middle size also passes for an ordinary day in adjusted prices.
            let verdict = by_move.filter(|_| !looks_inverted);
            if verdict == Some(Verdict::InPrices) {
                let symbol = self.symbol();
                self.found.doubts.push(PriceDoubt::SplitAlreadyInPrices { symbol, date });
            }
            return verdict;
        };
        let is_overruled = is_large && !self.is_declared && by_columns != Some(Verdict::Shown);
        let verdict = by_move.filter(|_| is_overruled).unwrap_or(stated);
        let is_disputed = match by_columns {
            Some(by_columns) => by_columns != verdict,
            None => {
                let by_vendor = self.evidence.record.convention().map(verdict_of);
                [by_move, by_vendor].into_iter().flatten().any(|it| it != stated)
                    || looks_inverted && stated == Verdict::Shown
            }
        };
        if is_disputed {
            let symbol = self.symbol();
            self.found.doubts.push(match verdict {
                Verdict::Shown => PriceDoubt::DisputedSplitApplied { symbol, date },
                _ => PriceDoubt::SplitNotApplied { symbol, date },
            });
        }
        Some(verdict)
    }

    /// The likelier verdict where nothing on the day settles it. `shared` is that of other splits.
    fn presume(&mut self, day: usize, split: Split, shared: Option<Verdict>) -> Verdict {
        let (symbol, Split { date, ratio }) = (self.symbol(), split);
        if shared != Some(Verdict::InPrices) && self.looks_inverted(day, ratio) {
            return Verdict::Inverted;
        }
        let has_adjusted_close = self.evidence.record.adjusted.get(day).is_some_and(|it| *it > 0.0);
        let is_shown = match shared {
            Some(Verdict::Shown) => return Verdict::Shown,
            Some(_) => false,
            None if size(ratio) < SMALL && !has_adjusted_close => true,
            None => self.evidence.share_shown(day, ratio) > 0.5,
        };
        self.found.doubts.push(match (is_shown, size(ratio) < LARGE) {
            (true, true) => PriceDoubt::SmallSplitApplied { symbol, date },
            (true, false) => PriceDoubt::DisputedSplitApplied { symbol, date },
            (false, _) => PriceDoubt::SplitNotApplied { symbol, date },
        });
        if is_shown { Verdict::Shown } else { Verdict::InPrices }
    }

    fn looks_inverted(&self, day: usize, ratio: f64) -> bool {
        libm::log(size(ratio)) > ORDINARY_STEP
            && (self.evidence.share_shown(day, ratio) + 1.0).abs() < NEAR
    }

    fn refuse_inverted(&mut self, split @ Split { date, ratio }: Split) {
        self.found.refused.push(split);
        let symbol = self.symbol();
        let cause =
            format!("{symbol} splits {ratio} for 1 on {date}, but its price moves the other way");
        let hint = "a ratio is new shares for each old one: 4 for a 4-for-1 split; if a small one is right, \
                    say what the prices are adjusted for with --price-basis or `price_basis`";
        self.found.bad_rows.push(BadRow::new(date, Error::new(cause).hint(hint)));
    }

    /// Some vendors list no splits, and show them only in the adjusted close.
    fn find_unlisted(&mut self, listed: &[(usize, Split)]) {
        let record = self.evidence.record;
        for day in 1..record.adjusted.len() {
            let Some(step) = self.evidence.unexplained_step(day) else { continue };
            if listed.iter().any(|it| it.0 == day) {
                continue;
            }
            let (symbol, date) = (self.symbol(), record.bars.dates[day]);
            // An error in the adjusted close alone leaves the close where it was.
            let is_in_close = |it: &f64| self.evidence.by_move(day, *it) != Some(Verdict::InPrices);
            let ratio = simple_ratio(step).filter(is_in_close);
            self.found.applied.extend(ratio.map(|ratio| Split { date, ratio }));
            self.found.doubts.push(match ratio {
                Some(_) => PriceDoubt::UnlistedSplitApplied { symbol, date },
                None => PriceDoubt::AdjustedCloseSteps { symbol, date },
            });
        }
        self.found.applied.sort_by_key(|split| split.date);
    }
}

/// The listed splits up to the first bar that are not among `placed`, each once.
pub(super) fn earlier(record: &Record, placed: &Splits) -> Vec<Split> {
    let is_placed =
        |split: &Split| placed.applied.iter().chain(&placed.in_prices).any(|it| are_one(it, split));
    let mut earlier = record.listed_splits();
    earlier.retain(|split| split.date <= record.bars.first_date() && !is_placed(split));
    earlier.dedup_by(|a, b| are_one(a, b));
    earlier
}

/// Whether two sources may have given one split different dates.
fn are_one(a: &Split, b: &Split) -> bool {
    a.has_ratio_of(b) && a.date.duration_since(b.date).as_hours().abs() <= NEARBY_HOURS
}

fn verdict_of(basis: PriceBasis) -> Verdict {
    if basis == PriceBasis::Raw { Verdict::Shown } else { Verdict::InPrices }
}

fn size(ratio: f64) -> f64 {
    ratio.max(1.0 / ratio)
}

/// The ratio such as 5 for 4, or 1 for 10, that `step` is, unless a dividend could well be it.
fn simple_ratio(step: f64) -> Option<f64> {
    let fractions = (1..=5).map(f64::from).map(|few| ((size(step) * few).round(), few));
    let (many, few) = fractions
        .filter(|(many, few)| (SMALL..=1000.0).contains(&(many / few)))
        .find(|(many, few)| (many / few / size(step) - 1.0).abs() < 1e-3)?;
    Some(if step > 1.0 { many / few } else { few / many })
}
