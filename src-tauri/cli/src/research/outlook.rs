//! Prints what is still to come: a run's estimate, and a report's schedule.

use hermes_core::{Clock, ReportSchedule, research::Estimate, services::Usage};

use crate::output::{Output, plain};

pub fn estimate(estimate: &Estimate, out: &Output) {
    let Estimate { least, most, .. } = estimate;
    let tokens =
        |usage: &Usage| ((usage.input_tokens + usage.output_tokens).div_ceil(1000) * 1000).to_string();
    out.result(estimate, || {
        if most.calls == 0 {
            return out.text("research.cli.estimate.nothing", &[]);
        }
        let spent =
            out.text("research.cli.estimate.tokens", &[("least", &tokens(least)), ("most", &tokens(most))]);
        let cost = match least.cost.zip(most.cost) {
            Some((least, most)) => format!("${least:.3} – ${most:.3}"),
            None => out.text("research.cli.estimate.no_price", &[]),
        };
        format!("{spent}\n{cost}")
    });
}

pub fn schedule(schedule: Option<&ReportSchedule>, clock: &Clock, out: &Output) {
    out.result(&schedule, || {
        let Some(schedule) = schedule else { return out.text("research.cli.schedule.none", &[]) };
        let repeat = plain(schedule.repeat_text.as_deref().unwrap_or(&schedule.when));
        let Some(next) = schedule.next_at else {
            return out.text("research.cli.schedule.over", &[("repeat", &repeat)]);
        };
        let time = next.in_zone(&clock.zone()).strftime("%Y-%m-%d %H:%M").to_string();
        out.text("research.cli.schedule.next", &[("repeat", &repeat), ("time", &time)])
    });
}
