//! Formulas, diagrams and charts under the content security policy, and the report with them renamed and sent.

use hermes_fakes::eventually;
use serde_json::json;

use super::{reading::start_on_a_file, text_of};
use crate::harness::{App, ENTER};

pub const SOURCE: &str = "Tides reach 7.3 metres at Brest and 4.2 metres at Cork.";
pub const REPORT: &str = "# Tides\n\n## Range\n\n\
    | Port | Range |\n|-|-|\n| Brest | 7.3 metres [1] |\n| Cork | 4.2 metres [1] |\n| Oslo | 99 metres [1] |\n\n\
    ## Energy\n\nA basin of side $\\sqrt[3]{V}$ yields\n\n$$E = \\frac{1}{2} A \\rho g h^2$$\n\n\
    ```mermaid\nsequenceDiagram\nSea->>Basin: flood\nBasin-->>Sea: ebb\n```\n\n```mermaid\ngraph LR\nSea -->\n```\n";

#[test]
fn figures_are_loaded_on_demand_and_drawn_in_the_window_the_export_and_on_paper() {
    let app = App::start(&[]);
    app.resize(1280, 880);
    let _folder = start_on_a_file(&app, "Tides", SOURCE.as_bytes(), None);
    text_of(&app, "[data-report]");
    let watch = "window.refused = []; addEventListener('securitypolicyviolation', (it) => refused.push(it.violatedDirective));
        return [...document.fonts].some((font) => font.family.includes('KaTeX'))";
    assert_eq!(app.script(watch, json!([])), false);

    app.call("research_edit", json!({ "id": 1, "from": 1, "markdown": REPORT }));
    text_of(&app, "[data-report] .katex-display .frac-line");
    app.sees("This diagram could not be drawn");
    let count = |selector: &str| {
        app.script("return document.querySelectorAll(arguments[0]).length", json!([selector]))
            .as_u64()
            .unwrap()
    };
    eventually("the diagram", || (count("[data-report] figure svg text") > 0).then_some(()));
    app.click("Show as a chart");
    app.sees("Left out, as not confirmed: Oslo");
    assert_eq!(count("[data-bar]"), 2);
    app.click("Table of contents");
    app.inspect("research-figures");

    app.click("More");
    app.click("Rename");
    app.type_in("Rename", &format!(" of Europe{ENTER}"));
    eventually("the title", || text_of(&app, "[data-report] h1").ends_with("of Europe").then_some(()));

    // The file dialog is the system's, so its answer is given here. The print dialog is left unopened.
    let file = app.desktop.data_dir().join("shared.html");
    let answer = "const [file] = arguments, send = window.fetch;
        const json = (value) => new Response(JSON.stringify(value), { headers: { 'Tauri-Response': 'ok', 'Content-Type': 'application/json' } });
        window.fetch = async (url, request) =>
            url.endsWith('app_choose') ? json([file]) : url.endsWith('app_print') ? json(null) : send(url, request)";
    app.script(answer, json!([file]));
    for way in ["HTML", "PDF or print"] {
        app.click("Share or export");
        app.click("Share or print");
        app.click(way);
        app.stops_seeing("1 sentence is not supported");
    }
    let html = eventually("the file", || std::fs::read_to_string(&file).ok());
    assert!(html.contains("of Europe</h1>") && html.contains("<mfrac>") && !html.contains('⚠'), "{html}");
    assert_eq!(html.matches("src=\"data:image/png").count(), 1);
    assert_eq!([count("#paper .katex"), count("#paper figure svg"), count("#paper [data-flag]")], [2, 1, 0]);
    assert_eq!(app.script("return refused", json!([])), json!([]));
}
