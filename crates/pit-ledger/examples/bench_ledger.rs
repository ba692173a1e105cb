//! Times one backtest and one sweep, leaving out reading the files. `benchmarks/ledger.py` runs it
//! as `bench_ledger POLICY PRICES ASSUMPTIONS`.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use pit_base::{Error, Result};
use pit_input::prices::PriceFiles;
use pit_ledger::{Assumptions, Inputs, backtest, sweep};

#[expect(clippy::print_stdout, reason = "it prints only its own figures, for a script")]
fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [policy, prices, assumptions] = &paths[..] else {
        return Err(Error::new("usage: bench_ledger POLICY PRICES ASSUMPTIONS"));
    };
    let assumptions = Assumptions::read(assumptions)?;
    let (policy, market) =
        Inputs { policy: policy.clone(), files: PriceFiles::new(prices) }.load()?;
    let report = serde_json::json!({
        "final_equity": backtest(&policy, &market, assumptions)?.stats.final_equity,
        "backtest_seconds": median_seconds(1001, || backtest(&policy, &market, assumptions)),
        "curves": sweep(&policy, &market)?.runs.len(),
        "sweep_seconds": median_seconds(51, || sweep(&policy, &market)),
    });
    println!("{report}");
    Ok(())
}

fn median_seconds<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64()
    };
    let mut seconds: Vec<f64> = (0..runs).map(time).collect();
    seconds.sort_by(f64::total_cmp);
    seconds[runs / 2]
}
