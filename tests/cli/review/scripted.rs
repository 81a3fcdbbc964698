//! A model that can be wrong: it knows some bugs, and sees one only if all its evidence is in the prompt.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use super::*;

#[derive(Clone, Copy)]
pub struct Bug {
    pub evidence: &'static [&'static str],
    pub path: &'static str,
    pub quote: &'static str,
    pub problem: &'static str,
    pub level: &'static str,
}

impl Bug {
    pub const fn new(path: &'static str, quote: &'static str, evidence: &'static [&'static str]) -> Self {
        Self { evidence, path, quote, problem: "These two places no longer agree.", level: "error" }
    }

    fn shows_in(&self, code: &str) -> bool {
        code.contains(self.quote) && self.evidence.iter().all(|part| code.contains(part))
    }
}

/// What a request shows of the code, and the claims that it asks about.
pub fn parts(request: &Request) -> (String, Vec<String>) {
    let user = request.user();
    let mut parts = user.rsplit_once("\nTASK\n").unwrap().0.split("\nClaim ").map(str::to_owned);
    (parts.next().unwrap(), parts.collect())
}

pub fn judge(request: &Request, bugs: &[Bug], is_silent: bool) -> Reply {
    let (code, claims) = parts(request);
    let seen = || bugs.iter().filter(|bug| bug.shows_in(&code));
    if request.wants("findings") {
        let finding = |bug: &Bug| json!({ "path": bug.path, "quote": bug.quote, "problem": bug.problem, "level": bug.level });
        let findings = Vec::from_iter(seen().filter(|_| !is_silent).map(finding));
        return Reply::json(json!({ "findings": findings, "summary": "It changes the library." }));
    }
    let ruling = |claim: &String| match seen().any(|bug| claim.contains(bug.problem)) {
        true => json!({ "reason": "Both places are shown.", "verdict": "stands" }),
        false => json!({ "reason": "The code shown does not do that.", "verdict": "refuted" }),
    };
    match request.wants("verdicts") {
        true => Reply::json(json!({ "verdicts": Vec::from_iter(claims.iter().map(ruling)) })),
        false => Reply::json(ruling(&claims[0])),
    }
}

pub fn knowing(bugs: &[Bug]) -> FakeModel {
    forgetful(bugs).0
}

/// With a switch that makes its first pass find nothing.
pub fn forgetful(bugs: &[Bug]) -> (FakeModel, impl Fn() + use<>) {
    let (bugs, is_silent) = (bugs.to_vec(), Arc::new(AtomicBool::new(false)));
    let switch = is_silent.clone();
    let model = FakeModel::start(move |request| judge(request, &bugs, is_silent.load(Ordering::SeqCst)));
    (model, move || switch.store(true, Ordering::SeqCst))
}

pub const FINES: &str =
    "def overdue_fine(loan):\n    \"\"\"In euros.\"\"\"\n    return loan.days_late * 0.2\n";
pub const FINES_IN_CENTS: &str =
    "def overdue_fine(loan):\n    \"\"\"In cents.\"\"\"\n    return loan.days_late * 20\n";
pub const TILL: &str = "from library import fines, terminal\n\n\ndef collect(loan):\n    \
    return terminal.debit_cents(round(fines.overdue_fine(loan) * 100))\n";
pub const OVERCHARGE: Bug = Bug::new(
    "library/till.py",
    "return terminal.debit_cents(round(fines.overdue_fine(loan) * 100))",
    &["days_late * 20"],
);

/// Commits all but the data folder.
pub fn commit(hdesk: &Hdesk, message: &str) {
    git(hdesk.home(), &["add", "--all", "--", ".", ":!data"]);
    git(hdesk.home(), &["commit", "-q", "-m", message]);
}

/// A checkout with `files` on `main`, now on a branch of its own.
pub fn on_branch(model: &FakeModel, files: &[(&str, &str)]) -> Hdesk {
    let hdesk = using(Hdesk::new(), model);
    checkout(&hdesk, files);
    git(hdesk.home(), &["checkout", "-q", "-b", "topic"]);
    hdesk
}

/// Each entry of a list such as `fixed` or `filtered`, as `path:line`.
pub fn places(review: &Value, list: &str) -> Vec<String> {
    review[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{}:{}", text(&it["path"]), it["line"]))
        .collect()
}

/// Code that has nothing to do with any change.
pub fn padding(name: &str, functions: usize) -> String {
    (0..functions)
        .map(|n| format!("\n\ndef {name}_{n}(shelf):\n    return shelf.rows[{n}].width + {n}\n"))
        .collect()
}
