//! Times tool calls on a release under the `pit` clock.
//!
//! `bench_tools RELEASE CALLS [FORMAT ARM...]` takes a JSON list of `[day, tool, arguments]`. For
//! each arm, by default `main`, and each call, it prints the seconds of the first call, which builds
//! any index, and the median of the later ones.

use std::time::Instant;

use jiff::civil::Date;
use pit_release::{Release, Selection};
use pit_world::{Clock, World};
use serde_json::{Value, json};

const REPEATS: usize = 101;

#[expect(clippy::print_stdout, reason = "it prints only its own figures, for a script")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [release, calls, rest @ ..] = &arguments[..] else {
        return Err("usage: bench_tools RELEASE CALLS [FORMAT ARM...]".into());
    };
    let (format, arms) = match rest {
        [] => (Default::default(), vec!["main".to_owned()]),
        [format, arms @ ..] => (serde_json::from_value(json!(format))?, arms.to_vec()),
    };
    let selection = Selection { arms, format, ..Selection::default() };
    let loaded = Release::open(release.as_ref())?.load(&selection)?;
    // All are kept to the end, as in a run.
    let worlds = Vec::from_iter(loaded.arms().iter().map(|it| World::new(it.clone(), Clock::Pit)));

    for world in &worlds {
        for (day, tool, arguments) in serde_json::from_str::<Vec<(Date, String, Value)>>(calls)? {
            let tools = world.toolbox(pit_calendar::nyse::opening_bell(day));
            let (mut seconds, mut answer) = (Vec::new(), None);
            for _ in 0..REPEATS {
                let started = Instant::now();
                answer = Some(tools.call(&tool, &arguments)?);
                seconds.push(started.elapsed().as_secs_f64());
            }
            let (first, answer) = (seconds[0], answer.ok_or("no call was made")?);
            seconds.sort_by(f64::total_cmp);
            let timing = json!({
                "first": first,
                "median": seconds[REPEATS / 2],
                "rows": answer.row_keys.len(),
                "total": serde_json::from_str::<Value>(&answer.json)?["total"],
                "knowable": tools.knowable_rows(),
            });
            println!("{timing}");
        }
    }
    Ok(())
}
