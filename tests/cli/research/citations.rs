//! A model that invents markers, addresses, quotes and numbers gets none of them past the check.

use std::fs;

use hermes_fakes::model::{Reply, Request};
use serde_json::{Value, json};

use super::stage::{Call, Stage, author, evidence_in, items, text};
use crate::hdesk::Hdesk;

/// A source's sentence, then true and false sentences that cite it.
type Case = (&'static str, &'static [&'static str], &'static [&'static str]);

const CASES: &[Case] = &[
    (
        "The Rance station opened in 1966 and has 24 turbines with a peak of 240 MW.",
        &["Rance has 24 turbines", "It opened in 1966", "Its peak is 240 MW", "It is a French landmark"],
        &["Rance has 42 turbines", "It opened in 1976", "Its peak is 2,400 MW"],
    ),
    (
        "The operator called the plant \"a reliable workhorse\" after it made 12,000 GWh at 96.4% uptime.",
        &["The operator called it \"a reliable workhorse\"", "Uptime was about 96%", "它累计发电 1.2万 GWh"],
        &["The operator called it \"a total failure\"", "Uptime was 69.4%", "它累计发电 12万 GWh"],
    ),
    (
        "江厦潮汐电站于1980年5月4日投产，装机容量为4100千瓦，年发电量约720万千瓦时。",
        &[
            "江厦电站于1980年5月4日投产",
            "装机容量为４１００千瓦",
            "年发电量约720万千瓦时",
            "Jiangxia began in 1980",
        ],
        &["江厦电站于1980年6月4日投产", "装机容量为1400千瓦", "年发电量约720亿千瓦时"],
    ),
    (
        "报告称潮汐能“成本仍然偏高”，每千瓦时为2.58元，比风电高出35%。",
        &["报告称其“成本仍然偏高”", "每千瓦时约2.6元", "比风电高出35%", "价格并不便宜"],
        &["报告称其“成本已经很低”", "每千瓦时为0.58元", "比风电高出53%"],
    ),
];
const INVENTED_QUOTE: &str = "Tidal power supplies 45% of the world's electricity.";

fn liar(request: &Request) -> Reply {
    match Call::of(request) {
        Call::Quotes => {
            let quotes = CASES.iter().map(|case| case.0).chain([INVENTED_QUOTE]);
            Reply::json(
                json!({ "findings": quotes.map(|quote| json!({ "quote": quote })).collect::<Vec<_>>() }),
            )
        }
        Call::Draft => {
            let mut report = "# Tides\n\n".to_owned();
            for (source, truths, lies) in CASES {
                let (number, _) =
                    evidence_in(request).into_iter().find(|(_, quote)| quote == source).unwrap();
                report
                    .extend(truths.iter().chain(*lies).map(|sentence| format!("- {sentence} [{number}].\n")));
            }
            Reply::text(
                report
                    + "\nRance has 24 turbines [77].\n\n装机容量为4100千瓦【78】。\n\n\
                       See [a study](https://invented.example/a) and https://invented.example/b for more.\n\n\
                       ## References\n\n[1] A study, https://invented.example/c\n",
            )
        }
        _ => author(request),
    }
}

#[test]
fn nothing_planted_is_matched_and_nothing_true_is_flagged() {
    let stage = Stage::new(liar);
    let notes: String = CASES.iter().map(|case| format!("{}\n\n", case.0)).collect();
    fs::write(stage.hdesk.home().join("notes.md"), notes).unwrap();
    let report = stage.run(&["--docs", "notes.md", "--docs-only"]).exits(0).json();

    let check = |sentence: &str| {
        let claim = items(&report["claims"]).find(|claim| text(&claim["text"]).starts_with(sentence));
        text(&claim.unwrap_or_else(|| panic!("no claim {sentence} in {report}"))["check"])
    };
    for (_, truths, lies) in CASES {
        for truth in *truths {
            assert!(["matched", "unchecked"].contains(&check(truth)), "{truth}");
        }
        for lie in *lies {
            assert_eq!(check(lie), "mismatch", "{lie}");
        }
    }
    assert_eq!(check("It is a French landmark"), "unchecked");
    assert_eq!([check("Rance has 24 turbines [77]"), check("装机容量为4100千瓦[78]")], ["unknown_source"; 2]);
    assert_eq!(check("See a study"), "uncited");
    let whole = report.to_string();
    assert!(!whole.contains("invented.example") && !whole.contains(INVENTED_QUOTE), "{whole}");
    assert_eq!(text(&report["markdown"]).matches('⚠').count(), 14);
    assert_eq!(stage.searches().len(), 0);
}

#[test]
fn after_quick_the_models_judgement_is_given_on_request_and_leaves_the_check_as_it_was() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Judge => Reply::json(json!({ "verdicts": [
            { "statement": 2, "verdict": "contradicted", "reason": "The quote says the opposite." },
            { "statement": 1, "verdict": "supported", "reason": "" },
        ] })),
        _ => author(request),
    });
    let before = stage.run(&["--depth", "quick"]).exits(0).json();
    assert!(before["judgements"].is_null());
    let after = stage.hdesk.json(&["research", "judge", "1"]);
    let each =
        |report: &Value, field: &str| Vec::from_iter(items(&report["claims"]).map(|it| it[field].clone()));
    assert_eq!(each(&after, "check"), each(&before, "check"));
    assert_eq!(each(&before, "verdict")[..3], ["not_checked"; 3]);
    assert_eq!(each(&after, "verdict")[..3], ["supported", "not_supported", "not_checked"]);
    assert_eq!(after["claims"][1]["reason"], "The quote says the opposite.");
    assert_eq!(
        after["judgements"][1],
        json!({ "claim": 1, "verdict": "contradicted", "reason": "The quote says the opposite." })
    );
    assert_eq!(
        items(&after["judgements"]).count(),
        2,
        "a sentence that the model passed over has no verdict"
    );
}

#[test]
fn a_draft_that_cites_nothing_is_asked_for_once_more() {
    let stage = Stage::new(|request| match request.text().contains("cited nothing") {
        true => author(request),
        false => Reply::text("Tides are strong."),
    });
    let report = stage.run(&["--depth", "quick"]).exits(0).json();
    assert_eq!(stage.calls(), [Call::Draft, Call::Draft]);
    assert_eq!(report["claims"][0]["check"], "matched");
}

#[test]
fn an_index_in_prose_or_a_formula_cites_nothing_and_a_marker_after_a_row_does() {
    let written = "# Docks\n\nThe program prints tolls[1].\n\nThe function sums cell[1, 2].\n\n\
        Take $\\sqrt[1]{V}$ of it.\n\n| Dock | Cranes |\n|---|---|\n| North | 6<br>in all | [1]\n";
    let stage = Stage::new(move |_| Reply::text(written));
    fs::write(stage.hdesk.home().join("docks.md"), "The North dock has 6 cranes.").unwrap();
    let report = stage.run(&["--docs", "docks.md", "--docs-only", "--depth", "quick"]).exits(0).json();
    let checks = Vec::from_iter(items(&report["claims"]).map(|claim| text(&claim["check"])));
    assert_eq!(checks, ["uncited", "uncited", "uncited", "matched"], "{}", report["body"]);
    assert_eq!(report["claims"][1]["text"], "The function sums cell[1, 2].");
}

#[test]
fn a_digest_names_the_columns_of_a_row_far_down_its_table() {
    let hdesk = Hdesk::new();
    let rows: String = (0..200).map(|n| format!("| Pier {n} | {n} | 2 |\n")).collect();
    let table = format!("| Place | Berths | Depth (m) |\n|---|---|---|\n{rows}| Lighthouse | 77 | 12 |\n");
    fs::write(hdesk.home().join("survey.md"), table).unwrap();
    let report = hdesk.json(&["research", "run", "lighthouse", "--docs", "survey.md"]);
    assert!(
        text(&report["body"]).contains("Place: Lighthouse · Berths: 77 · Depth (m): 12"),
        "{}",
        report["body"]
    );
    assert!(items(&report["claims"]).all(|claim| claim["verdict"] == "supported"), "{}", report["claims"]);
}
