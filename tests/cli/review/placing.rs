//! Where the model's findings are put, and which of them count as said already.

use super::*;

#[test]
fn a_repeated_line_is_anchored_where_the_model_meant() {
    let code = "def expire(order):\n    if order.is_open:\n        order.status = CANCELLED\n\n\n\
                def cancel(order):\n    order.status = CANCELLED\n";
    // It knows the number only if the prompt shows it, and copies the line as it stands there.
    let model = FakeModel::start(|request| {
        let prompt = request.user();
        let line = prompt.split_once("def cancel(order):\n+").unwrap().1.lines().next().unwrap();
        let mut finding = claim(line, "error");
        finding["line"] = line.split_once("[line ").map_or("", |(_, rest)| rest.trim_end_matches(']')).into();
        finding["replacement"] = format!("    assert order.is_open\n{line}").into();
        answer(request, &[finding])
    });
    let hdesk = using(Hdesk::new(), &model);
    write(hdesk.home(), "a.diff", adding(&[("orders.py", code)]));
    // The second run is answered from the cache.
    for _ in 0..2 {
        let finding = &review(&hdesk, &["diff", "a.diff"], 1)["findings"][0];
        assert_eq!(finding["line"], 7);
        assert_eq!(finding["suggestion"], "    assert order.is_open\n    order.status = CANCELLED");
    }
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_rules_finding_hides_the_models_copy_of_it_and_no_other() {
    let line = "cursor.execute(f\"DELETE FROM holds WHERE id = {key}\")";
    for (problem, expected) in [
        ("The key allows SQL injection.", &["SQL_INJECTION a.py:1"][..]),
        ("Anyone can delete another user's hold.", &["SQL_INJECTION a.py:1", "SECURITY a.py:1"]),
    ] {
        let model = claiming(vec![
            json!({ "quote": line, "problem": problem, "rule": "SECURITY", "level": "error" }),
        ]);
        let hdesk = using(Hdesk::new(), &model);
        write(hdesk.home(), "a.diff", adding(&[("a.py", line)]));
        assert_eq!(found(&review(&hdesk, &["diff", "a.diff"], 1)), expected);
    }
}
