//! `hdesk doctor`: the checks behind the window's Test buttons.

use console::style;
use hermes_core::{
    Desk, Result,
    services::{Check, Service},
};
use serde_json::{Value, json};

use crate::output::{Exit, Output, plain, table};

pub async fn run(desk: &Desk, out: &Output) -> Result<Exit> {
    let progress = out.progress();
    progress.set_message(out.text("doctor.trying", &[]));
    let start = |service| {
        let desk = desk.clone();
        (service, tokio::spawn(async move { desk.check(service).await }))
    };
    let (mut rows, mut results, mut exit) = (Vec::new(), Vec::new(), Exit::Done);
    for (service, checking) in Service::ALL.map(start) {
        let service = json!(service);
        let name = out.text(&format!("doctor.{}", service.as_str().unwrap_or_default()), &[]);
        match checking.await? {
            Ok(checks) if checks.is_empty() => {
                rows.push(vec!["-".into(), name, style(out.text("doctor.unset", &[])).dim().to_string()]);
            }
            Ok(checks) => {
                for check in checks {
                    exit = exit.max(if check.error.is_some() { Exit::Unfinished } else { Exit::Done });
                    rows.extend(describe(&name, &check, out));
                    let mut result = json!(check);
                    result["ok"] = check.error.is_none().into();
                    result["message"] = check.error.map(|error| error.message(out.language)).into();
                    results.push(result);
                }
            }
            // The service's settings are wrong, so nothing could be tried.
            Err(error) => {
                let message = error.message(out.language);
                exit = exit.max(Exit::of(&error));
                rows.push(vec![style("✗").red().to_string(), name, plain(&message)]);
                results.push(json!({ "service": service, "ok": false, "error": error, "message": message }));
            }
        }
    }
    progress.finish_and_clear();
    let mut result = json!({ "ok": exit == Exit::Done, "checks": Value::Array(results) });
    let mut warnings = Vec::new();
    for warning in desk.memos().holiday_warning().await?.into_iter().chain(desk.background_failures().await?)
    {
        let message = warning.message(out.language);
        out.note(&message);
        warnings.push(message);
    }
    if !warnings.is_empty() {
        result["warnings"] = json!(warnings);
    }
    out.result(&result, || table(&rows));
    Ok(exit)
}

fn describe(name: &str, check: &Check, out: &Output) -> Vec<Vec<String>> {
    let route = json!(check.route);
    let field = |name: &str| route[name].as_str().unwrap_or_default();
    let route = out.text(&format!("route.{}", field("via")), &[("address", field("address"))]);
    let mark = if check.error.is_some() { style("✗").red() } else { style("✓").green() };
    let first = vec![
        mark.to_string(),
        name.to_owned(),
        format!("{} · {route} · {} ms", plain(&check.target), check.millis),
    ];
    let details =
        check.error.iter().map(|error| error.message(out.language)).chain(check.notes.iter().cloned());
    std::iter::once(first)
        .chain(details.map(|line| vec![String::new(), String::new(), plain(&line)]))
        .collect()
}
