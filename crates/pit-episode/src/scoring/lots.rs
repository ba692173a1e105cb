//! Drives the ledger with picks: sizes them, nets their orders, and ends their holdings.

use std::collections::{BTreeMap, BTreeSet};

use pit_ledger::{Auction, Book, DayEnd, Terms};
use pit_world::SESSIONS_UNTIL_DELISTED;

use super::Fate;
use super::prices::{Holding, Prices};
use crate::Config;

/// Enough halvings to find the affordable share of a budget to the last digits of a float.
const HALVINGS: usize = 50;

/// A pick that can trade at this open.
pub(crate) struct Candidate {
    pub(crate) holding: Holding,
    /// Its weight, negative for a short.
    pub(crate) weight: f64,
}

#[derive(Clone)]
pub(crate) struct Portfolio<'a> {
    pub(super) book: Book<'a>,
    lots: Lots<'a>,
    borrow_rate: f64,
}

/// The picks that are held. The book knows only their sum in each symbol.
#[derive(Clone)]
struct Lots<'a> {
    prices: &'a Prices,
    terms: Terms,
    hold_sessions: usize,
    held: Vec<Lot>,
    /// Every symbol ever traded. Shares can outlive their lots, as a dividend reinvested late does.
    symbols: BTreeSet<usize>,
    /// The day of each delisting, and what it took from equity.
    written_off: Vec<(usize, f64)>,
}

#[derive(Clone)]
struct Lot {
    holding: Holding,
    /// Negative for a short.
    shares: f64,
    /// What a short sale brought in, which funds nothing.
    proceeds: f64,
}

/// One symbol's order at an open.
struct Order {
    symbol: usize,
    price: f64,
    held: f64,
    /// The shares of the lots that stay on.
    staying: f64,
    /// The shares wanted by each new pick, with its index.
    wanted: Vec<(usize, f64)>,
}

impl<'a> Portfolio<'a> {
    pub(crate) fn new(prices: &'a Prices, config: &Config) -> Self {
        let (terms, hold_sessions) = (config.terms(), config.hold_sessions);
        Self {
            book: Book::new(&prices.market, config.initial_capital, terms),
            lots: Lots {
                prices,
                terms,
                hold_sessions,
                held: Vec::new(),
                symbols: BTreeSet::new(),
                written_off: Vec::new(),
            },
            borrow_rate: config.costs.borrow_rate,
        }
    }

    /// Runs the next trading day. It gives each candidate's shares, or why it has none.
    /// `idle_weight` takes its share of the day's budget, and stays in cash.
    pub(crate) fn run_day(
        &mut self,
        day: usize,
        candidates: &[Candidate],
        idle_weight: f64,
    ) -> Vec<Result<f64, Fate>> {
        let weight: f64 = candidates.iter().map(|candidate| candidate.weight.abs()).sum();
        let invested = if idle_weight > 0.0 { weight / (weight + idle_weight) } else { 1.0 };
        let (mut sizes, mut after_open) = (Vec::new(), BTreeMap::new());
        let lots = &mut self.lots;
        self.book.pay_for_borrowing(self.borrow_rate, day);
        self.book.run_session(day, |book, auction| match auction {
            Auction::Open => {
                sizes = lots.trade(book, day, candidates, invested);
                after_open =
                    lots.long_symbols().map(|symbol| (symbol, book.shares(symbol))).collect();
            }
            Auction::Close => {
                lots.share_out_reinvestment(book, &after_open);
                lots.settle_delistings(book, day);
            }
        });
        sizes
    }

    pub(crate) fn holds_anything(&self) -> bool {
        !self.lots.held.is_empty()
    }

    pub(crate) fn equity(&self) -> f64 {
        self.book.equity(Auction::Close)
    }

    /// Equity at the last close, but for delistings that are too recent for anyone to know of.
    pub(crate) fn knowable_equity(&self, day: usize) -> f64 {
        let recent = self.lots.written_off.iter().filter(|it| day < it.0 + SESSIONS_UNTIL_DELISTED);
        recent.fold(self.equity(), |equity, (_, loss)| equity + loss)
    }

    pub(crate) fn day_end(&self) -> DayEnd {
        self.book.day_end()
    }
}

impl Lots<'_> {
    fn trade(
        &mut self,
        book: &mut Book<'_>,
        day: usize,
        candidates: &[Candidate],
        invested: f64,
    ) -> Vec<Result<f64, Fate>> {
        self.held.retain(|Lot { holding, .. }| {
            !(matches!(holding.fate, Fate::Traded | Fate::SoldLate) && holding.exit_day == day)
        });
        for lot in &mut self.held {
            lot.shares *= self.prices.split_ratio(lot.holding.entry.symbol, day - 1, day);
        }
        let equity = book.equity(Auction::Open);
        let orders = self.orders(
            book,
            day,
            candidates,
            invested * equity.max(0.0) / self.hold_sessions as f64,
        );
        let funded = self.funded_share(book, &orders);

        let mut sizes = vec![Err(Fate::NoCash); candidates.len()];
        for order in &orders {
            for &(index, wanted) in &order.wanted {
                let shares = self.size(wanted, funded, order.price);
                if shares != 0.0 {
                    let (holding, proceeds) = (candidates[index].holding, order.proceeds(shares));
                    self.held.push(Lot { holding, shares, proceeds });
                    self.symbols.insert(order.symbol);
                    sizes[index] = Ok(shares.abs());
                } else if equity > 0.0 && self.size(wanted, 1.0, order.price) == 0.0 {
                    sizes[index] = Err(Fate::TooSmall);
                }
            }
            book.fill(order.symbol, self.net_shares(order, funded), order.price);
        }
        sizes
    }

    /// An order for each symbol that is held or picked, and can trade at this open.
    fn orders(
        &self,
        book: &Book<'_>,
        day: usize,
        candidates: &[Candidate],
        budget: f64,
    ) -> Vec<Order> {
        let held = self.symbols.iter().copied().filter(|&symbol| book.shares(symbol) != 0.0);
        let holdings =
            self.held.iter().map(|lot| &lot.holding).chain(candidates.iter().map(|it| &it.holding));
        let mut orders: BTreeMap<usize, Order> = held
            .chain(holdings.map(|holding| holding.entry.symbol))
            .filter_map(|symbol| {
                let (price, held) = (
                    self.prices.market.fill_price(symbol, day, Auction::Open)?,
                    book.shares(symbol),
                );
                Some((symbol, Order { symbol, price, held, staying: 0.0, wanted: Vec::new() }))
            })
            .collect();
        for lot in &self.held {
            orders.entry(lot.holding.entry.symbol).and_modify(|order| order.staying += lot.shares);
        }
        let total_weight: f64 = candidates.iter().map(|candidate| candidate.weight.abs()).sum();
        for (index, Candidate { holding, weight }) in candidates.iter().enumerate() {
            let wanted = budget * (weight / total_weight) / holding.entry.price;
            orders
                .entry(holding.entry.symbol)
                .and_modify(|order| order.wanted.push((index, wanted)));
        }
        orders.into_values().collect()
    }

    /// The largest share of the new purchases that cash covers, fees included. Cutting them all
    /// alike keeps their weights, whatever order they were picked in.
    fn funded_share(&self, book: &Book<'_>, orders: &[Order]) -> f64 {
        let free = book.cash() - self.held.iter().map(|lot| lot.proceeds).sum::<f64>();
        let outlay = |order: &Order, funded| {
            let (shares, price) = (self.net_shares(order, funded), order.price);
            let paid = if self.terms.is_placed(shares, price) {
                shares * price + self.terms.fees.on(shares, price)
            } else {
                0.0
            };
            let sizes = order.wanted.iter().map(|&(_, wanted)| self.size(wanted, funded, price));
            paid + sizes.map(|shares| order.proceeds(shares)).sum::<f64>()
        };
        // A budget that equals the cash must not be cut for a rounding error.
        let allowance = 1e-14 * book.equity(Auction::Open).abs();
        let is_covered = |funded| {
            orders.iter().map(|order| outlay(order, funded)).sum::<f64>() <= free + allowance
        };
        if is_covered(1.0) {
            return 1.0;
        }
        let (mut covered, mut too_much) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(covered, too_much);
            *if is_covered(middle) { &mut covered } else { &mut too_much } = middle;
        }
        covered
    }

    /// A new pick's shares when purchases get `funded` of what they want.
    fn size(&self, wanted: f64, funded: f64, price: f64) -> f64 {
        let shares = self.terms.shares.round(if wanted > 0.0 { wanted * funded } else { wanted });
        if self.terms.is_placed(shares, price) { shares } else { 0.0 }
    }

    fn net_shares(&self, order: &Order, funded: f64) -> f64 {
        let new: f64 =
            order.wanted.iter().map(|&(_, wanted)| self.size(wanted, funded, order.price)).sum();
        self.terms.shares.round(order.staying) + new - order.held
    }

    fn long_symbols(&self) -> impl Iterator<Item = usize> {
        self.held.iter().filter(|lot| lot.shares > 0.0).map(|lot| lot.holding.entry.symbol)
    }

    /// Gives the shares that dividends bought to their symbol's long lots, in proportion.
    fn share_out_reinvestment(&mut self, book: &Book<'_>, after_open: &BTreeMap<usize, f64>) {
        for (&symbol, &before) in after_open {
            let bought = book.shares(symbol) - before;
            if bought > 0.0 {
                let is_owner = |lot: &Lot| lot.holding.entry.symbol == symbol && lot.shares > 0.0;
                let owned: f64 =
                    self.held.iter().filter(|lot| is_owner(lot)).map(|lot| lot.shares).sum();
                for lot in self.held.iter_mut().filter(|lot| is_owner(lot)) {
                    lot.shares *= 1.0 + bought / owned;
                }
            }
        }
    }

    fn settle_delistings(&mut self, book: &mut Book<'_>, day: usize) {
        let ends_today =
            |lot: &mut Lot| lot.holding.fate == Fate::Delisted && lot.holding.exit_day == day;
        for Lot { holding, .. } in self.held.extract_if(.., ends_today) {
            // With no declared return the cell has none. It goes on so that later picks are counted.
            let symbol = holding.entry.symbol;
            let last_close = self.prices.market.mark(symbol, day);
            let price = holding.exit_price.unwrap_or(last_close);
            self.written_off.push((day, book.shares(symbol) * (last_close - price)));
            book.close_out(symbol, price);
        }
    }
}

impl Order {
    fn proceeds(&self, shares: f64) -> f64 {
        (-shares * self.price).max(0.0)
    }
}
