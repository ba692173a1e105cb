//! Times tool calls on a release's main arm under the `pit` clock.
//!
//! `bench_tools RELEASE CALLS` takes a JSON list of `[day, tool, arguments]`, and prints for each
//! the seconds of its first call, which builds any index, and the median of the later ones.

use std::time::Instant;

use jiff::civil::Date;
use pit_release::{Release, Selection};
use pit_world::{Clock, World};
use serde_json::{Value, json};

const REPEATS: usize = 101;

#[expect(clippy::print_stdout, reason = "it prints only its own figures, for a script")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, release, calls] = <[String; 3]>::try_from(std::env::args().collect::<Vec<_>>())
        .map_err(|_| "usage: bench_tools RELEASE CALLS")?;
    let selection = Selection { arms: vec!["main".to_owned()], ..Selection::default() };
    let bundle = Release::open(release.as_ref())?.load(&selection)?;
    let world = World::new(bundle.main().clone(), Clock::Pit);

    for (day, tool, arguments) in serde_json::from_str::<Vec<(Date, String, Value)>>(&calls)? {
        let tools = world.toolbox(pit_calendar::nyse::bell(day));
        let (mut seconds, mut rows) = (Vec::new(), 0);
        for _ in 0..REPEATS {
            let started = Instant::now();
            rows = tools.call(&tool, &arguments)?.row_keys.len();
            seconds.push(started.elapsed().as_secs_f64());
        }
        let first = seconds[0];
        seconds.sort_by(f64::total_cmp);
        let (median, knowable) = (seconds[REPEATS / 2], tools.knowable_rows());
        println!(
            "{}",
            json!({"first": first, "median": median, "rows": rows, "knowable": knowable})
        );
    }
    Ok(())
}
