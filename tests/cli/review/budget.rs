//! What a review of 200 lines in five files costs in characters of prompt.

use super::*;

/// Five modules of 30 functions. In each, four functions gain ten lines.
fn five_file_change(model: &FakeModel, level: &str) -> Hdesk {
    let module = |name: &str, changed: bool| -> String {
        let function = |n: usize| {
            let step = |line: usize| format!("    total += rate(item, {n}, step={line})\n");
            let added: String =
                if changed && n % 8 == 3 { (10..20).map(step).collect() } else { String::new() };
            format!(
                "def {name}_{n}(item):\n    total = 0\n{}{added}    return total\n\n\n",
                (0..5).map(step).collect::<String>()
            )
        };
        (0..30).map(function).collect()
    };
    let hdesk = using(Hdesk::new(), model);
    let names = ["orders", "billing", "stock", "returns", "shipping"];
    names.iter().for_each(|name| write(hdesk.home(), &format!("shop/{name}.py"), module(name, false)));
    checkout(&hdesk, &[(".hermes.yml", &format!("review:\n  level: {level}\n"))]);
    names.iter().for_each(|name| write(hdesk.home(), &format!("shop/{name}.py"), module(name, true)));
    hdesk
}

/// The messages and the schema.
fn prompt_chars(model: &FakeModel) -> usize {
    let size =
        |request: &Request| request.text().chars().count() + request.schema().unwrap().to_string().len();
    model.requests().iter().map(size).sum()
}

#[test]
fn it_takes_one_call_of_at_most_48000_characters_or_12000_at_the_fast_level() {
    for (level, least, most) in [("strict", 40_000, 48_000), ("fast", 0, 12_000)] {
        let model = claiming(vec![]);
        let hdesk = five_file_change(&model, level);
        assert_eq!(review(&hdesk, &["local"], 0)["outcome"], "lgtm");
        let requests = model.requests();
        assert_eq!((requests.len(), requests[0].user().matches("\n+ ").count()), (1, 200));
        assert!((least..=most).contains(&prompt_chars(&model)), "{level}: {}", prompt_chars(&model));
    }
}
