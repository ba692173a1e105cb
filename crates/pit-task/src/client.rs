//! The invented client: a policy, and the lots that show how the account trades.

use jiff::civil::{Date, date};
use pit_base::Random;
use pit_synth::market::Market;

pub(crate) const START: Date = date(2012, 1, 1);
pub(crate) const END: Date = date(2024, 12, 31);

const INITIAL_CAPITAL: u32 = 1_000_000;

/// `ips.yaml`. The weights leave no cash, so that fees cut into a rebalance's last purchase.
pub(crate) fn policy(seed: u64, market: &Market) -> String {
    const LEAST_PERCENT: usize = 4;
    let mut random = Random::new(seed, "task policy");
    let mut percents = vec![LEAST_PERCENT; market.funds.len()];
    for _ in 0..(100 - LEAST_PERCENT * percents.len()) / 2 {
        let fund = random.below(percents.len());
        percents[fund] += 2;
    }
    let targets: String = (market.funds.iter().zip(percents))
        .map(|(fund, percent)| format!("  {}: 0.{percent:02}\n", fund.symbol))
        .collect();
    format!(
        "# Investment policy statement\n\
         initial_capital: {INITIAL_CAPITAL}\n\
         start: {START}\n\
         end: {END}\n\
         rebalance: quarterly\n\
         targets:\n{targets}"
    )
}

/// `holdings.csv`. Nothing labels the lots as whole: the agent has to notice.
pub(crate) fn holdings(seed: u64, market: &Market) -> String {
    let mut random = Random::new(seed, "task holdings");
    let mut text = String::from("symbol,acquired,shares,cost_per_share,cost_basis\n");
    for fund in &market.funds {
        let mut days: Vec<_> =
            (0..2 + random.below(4)).map(|_| random.choose(&fund.bars)).collect();
        days.sort_by_key(|bar| bar.date);
        for bar in days {
            let (symbol, acquired, price) = (fund.symbol, bar.date, bar.close);
            let shares = ((8_000.0 + 50_000.0 * random.uniform()) / price).ceil();
            text += &format!("{symbol},{acquired},{shares},{price:.2},{:.2}\n", shares * price);
        }
    }
    text
}
