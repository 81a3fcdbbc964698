use proptest::prelude::*;

use super::{ClaimState::*, *};
use crate::Language;

/// One case a line: the expected state, the sentence and its quote.
const CASES: &str = include_str!("cases.txt");

fn check_against(markdown: &str, quotes: &[&str]) -> Vec<Claim> {
    let evidence: Vec<Cited<'_>> = (1..).zip(quotes).map(|(number, quote)| Cited { number, quote }).collect();
    check(markdown, &evidence)
}

#[test]
fn no_falsehood_is_matched_and_few_true_sentences_are_flagged() {
    let (mut wrong, mut true_ones, mut flagged, mut false_ones) = (Vec::new(), 0, 0, 0);
    for line in CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [label, sentence, quote] = line.split(" ¦ ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (truth, expected) = label.split_once(' ').unwrap();
        let claims = check_against(sentence, &[quote]);
        if claims.len() != 1 || serde_json::to_value(claims[0].check).unwrap() != expected {
            wrong.push(format!(
                "{line}\n    {:?}",
                claims.iter().map(|c| (c.check, &c.missing)).collect::<Vec<_>>()
            ));
        }
        if truth == "true" {
            true_ones += 1;
            flagged += usize::from(claims[0].check.is_failure());
        } else {
            false_ones += 1;
            assert_ne!(expected, "matched", "{line}");
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!("{false_ones} false, none matched; {flagged} of {true_ones} true flagged");
    assert!(flagged * 20 < true_ones, "{flagged} of {true_ones}");
}

#[test]
fn quotes_are_found_despite_their_form_but_never_with_other_words() {
    let text = "He said “it isn’t\n  impossible”. Sales rose 25.5% to 1,200 units in the ﬁrst bat-\ntery year. 售价为１２０元，很便宜。";
    for (quote, expected) in [
        ("he said \"it isn't impossible\"", Some("He said “it isn’t\n  impossible")),
        ("售价为 120 元, 很便宜。", Some("售价为１２０元，很便宜。")),
        ("the first battery year.", Some("the ﬁrst bat-\ntery year.")),
        ("Sales rose ... 1,200 units.", Some("Sales rose 25.5% to 1,200 units")),
        ("Sales rose 25.5% to 1,200 units in th", Some("Sales rose 25.5% to 1,200 units in the")),
        ("Sales rose 25", None),
        ("5.5% to", None),
        ("200 units", None),
        ("Sales rose 26.5%", None),
        ("Sales fell 25.5%", None),
        ("possible", None),
        ("售价为12", None),
        ("…", None),
        ("", None),
    ] {
        assert_eq!(find_quote(text, quote).map(|range| &text[range]), expected, "{quote}");
    }
}

#[test]
fn sentences_keep_their_markers_wherever_those_stand() {
    type Sentence<'a> = (&'a str, &'a [u32]);
    let cases: &[(&str, &[Sentence])] = &[
        (
            "Up [1]. Down.[2] Flat. [1][2]",
            &[("Up [1].", &[1]), ("Down.[2]", &[2]), ("Flat. [1][2]", &[1, 2])],
        ),
        (
            "涨了【1】。跌了。［２］持平[1、2]！",
            &[("涨了【1】。", &[1]), ("跌了。［２］", &[2]), ("持平[1、2]！", &[1, 2])],
        ),
        ("Dr. Li of the U.S. Navy got 3.5 [1-3].", &[("Dr. Li of the U.S. Navy got 3.5 [1-3].", &[1, 2, 3])]),
        ("他说“不行。再等等。”[^1]好。", &[("他说“不行。再等等。”[^1]", &[1]), ("好。", &[])]),
        (
            "# Title\n\nPoints:\n- **One** [Source 2]\n  - Two [[1]]",
            &[("One [Source 2]", &[2]), ("Two [[1]]", &[1])],
        ),
        ("| A | B |\n|--|--|\n| x | 5 [1] |", &[("x | 5 [1]", &[1])]),
        ("Use `a[1]` in [0, 1] [2024].\n\n```\nb[2].\n```", &[("Use a[1] in [0, 1] [2024].", &[])]),
        ("| A |\n|--|\n| 6<br>in all [2] |", &[("6 in all [2]", &[2])]),
        ("Linked [1](https://a.example).", &[("Linked [1].", &[1])]),
        ("Up [1].\n\n## Sources\n\n1. [A](https://a.example)", &[("Up [1].", &[1])]),
    ];
    for (markdown, expected) in cases {
        let claims = check_against(markdown, &["a", "b", "c"]);
        let found: Vec<_> = claims.iter().map(|claim| (claim.text.as_str(), &claim.evidence[..])).collect();
        assert_eq!(found, *expected, "{markdown}");
    }
}

#[test]
fn a_claim_has_its_place_its_quotes_and_its_reason() {
    let markdown = "## 销量\n\n销量为 **1.2万** 辆[1]。售价 99 元[2]。利润翻倍[7]。前景不错。";
    let claims = check_against(markdown, &["12,000 cars", "售价 89 元"]);
    let states: Vec<_> = claims.iter().map(|claim| claim.check).collect();
    assert_eq!(states, [Matched, Mismatch, UnknownSource, Uncited]);
    assert_eq!(&markdown[claims[0].range.clone()], "销量为 **1.2万** 辆[1]。");
    assert_eq!(claims[1].quotes, ["售价 89 元"]);
    assert!(claims[1].missing[0].message(Language::En).contains("99 元"));
    assert_eq!(claims[2].missing, [Missing { kind: MissingKind::Marker, text: "[7]".into() }]);
}

#[test]
fn a_table_row_may_leave_its_unit_to_the_heading() {
    let table = "| Firm | Revenue ($M) | Share (%) |\n|-|-|-|\n| A | 12.5 | 31 [1] |\n| B | 9.5 | 31 [1] |";
    let claims = check_against(table, &["A earned $12.5 million, a 31% share."]);
    assert_eq!([claims[0].check, claims[1].check], [Matched, Mismatch]);
}

#[test]
fn only_code_names_sources() {
    let was_read = |address: &str| address == "https://read.example/a";
    for (written, expected) in [
        (
            "Up [1, 2]【3】.\n\n---\n\n## References\n\n[1] Fake, https://fake.example\n2. Other",
            "Up [1][2][3].",
        ),
        ("涨[1]。\n\n**参考资料：**\n- 某报告\n\n## 结论\n好。", "涨[1]。\n\n\n## 结论\n好。"),
        ("Up [^1].\n\n[^1]: https://fake.example", "Up [1]."),
        (
            "See [this](https://fake.example) and [that](https://read.example/a).",
            "See this and [that](https://read.example/a).",
        ),
        ("Up [1](https://fake.example) ![chart](https://read.example/a)", "Up [1] chart"),
        (
            "At https://fake.example/x. Or <https://fake.example>",
            "At (unread link removed). Or (unread link removed)",
        ),
        (
            "见https://read.example/a。`curl https://x.example`",
            "见https://read.example/a。`curl https://x.example`",
        ),
        ("| Dock | Cranes |\n|-|-|\n| North | 6 | [1, 2]", "| Dock | Cranes |\n|-|-|\n| North | 6 [1][2] |"),
        ("10<sup>-6</sup> of CO<sub>2</sub>, `<sup>1</sup>`", "10⁻⁶ of CO₂, `<sup>1</sup>`"),
        ("| Sign | Use |\n|-|-|\n| or | `a|b` [1] |", "| Sign | Use |\n|-|-|\n| or | `a\\|b` [1] |"),
        ("## Sources\n\nLithium comes from brine [1].", "## Sources\n\nLithium comes from brine [1]."),
    ] {
        assert_eq!(tidy(written, Language::En, &was_read), expected);
    }
}

fn report_like() -> impl Strategy<Value = String> {
    let pieces = "[1]¦[2¦]¦【1】¦。¦. ¦\n¦\n\n¦**¦`¦“¦”¦\"¦|¦|-|\n¦- ¦# ¦1¦2024¦,000¦.5¦万¦千¦克¦三¦十¦点¦成¦%¦年¦3月¦May ¦-¦…¦ ¦é¦İ¦ﬁ¦😀¦\
                  one¦ million¦$¦(¦)¦https://a.b¦Sources¦&amp;¦\\¦<b>¦×¦=¦+¦\\frac{¦}¦a¦０¦多¦\t¦> ¦\r\n¦\0";
    let pieces: Vec<&str> = pieces.split('¦').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_claims_that_lie_in_it(markdown in report_like(), quote in report_like()) {
        tidy(&markdown, Language::Zh, &|_| false);
        for claim in check_against(&markdown, &[&quote]) {
            prop_assert!(markdown.get(claim.range).is_some());
        }
        prop_assert!(find_quote(&markdown, &quote).is_none_or(|range| markdown.get(range).is_some()));
    }

    #[test]
    fn a_number_matches_itself_in_any_spelling_and_no_other(number in 10_001..10_000_000u32, off in 1..1000u32) {
        prop_assume!(number % 10 != 0);
        let wide = |c: char| char::from_u32(c as u32 + 0xfee0).unwrap();
        for spelling in [
            format!("{}万", f64::from(number) / 1e4),
            format!("{} million", f64::from(number) / 1e6),
            number.to_string().chars().map(wide).collect(),
        ] {
            let state = |actual: u32| check_against(&format!("销量 {spelling} [1]。"), &[&format!("{actual} sold")])[0].check;
            prop_assert_eq!((state(number), state(number + off)), (Matched, Mismatch));
        }
    }

    #[test]
    fn a_text_is_found_in_itself(text in report_like()) {
        prop_assert_eq!(find_quote(&text, &text).is_some(), text.chars().any(char::is_alphanumeric));
    }
}

#[test]
fn a_quote_may_leave_out_a_footnote_mark() {
    let text = "The quarry has 19[^3] cranes. It is deep.";
    for quote in ["has 19 cranes", "has 19[^3] cranes"] {
        assert_eq!(find_quote(text, quote).map(|found| &text[found]), Some("has 19[^3] cranes"));
    }
    assert_eq!(find_quote(text, "has 193 cranes"), None);
}

#[test]
fn a_figure_belongs_to_its_row_and_column() {
    let page = "Docks\n\n| Harbour dock | Depth (m) | Cranes |\n|---|---|---|\n| North | 14 | 6 |\n| South | 11 | 9 |\n| 东港 | 17 | 3 |\n";
    let (all, north) = (0..page.len(), page.find("| North").unwrap()..page.find("| South").unwrap());
    for (sentence, range, expected) in [
        ("The South dock has a depth of 11 [1].", &all, Matched),
        ("South has 9 cranes and is 11 metres deep [1].", &all, Matched),
        ("North and South have depths of 14 and 11 [1].", &all, Matched),
        ("North is 3 m deeper than South [1].", &all, Matched),
        ("The docks have 18 cranes in total [1].", &all, Matched),
        ("东港水深17米[1]。", &all, Matched),
        ("| Dock | Cranes | Depth |\n|-|-|-|\n| South | 9 | 11 [1] |", &all, Matched),
        ("North has 6 cranes [1].", &north, Matched),
        ("南码头有6台吊机[1]。", &all, Unchecked),
        ("South has 6 cranes [1].", &north, Mismatch),
        ("North has 14 cranes [1].", &north, Mismatch),
        ("The South dock has a depth of 14 [1].", &all, Mismatch),
        ("South has 9 cranes and a depth of 14 [1].", &all, Mismatch),
        ("North has 9 cranes and South has 6 [1].", &all, Mismatch),
        ("South has 15 cranes [1].", &all, Mismatch),
        ("South has a depth of 11 km [1].", &all, Mismatch),
        ("东港水深14米[1]。", &all, Mismatch),
        ("| Dock | Cranes | Depth |\n|-|-|-|\n| South | 11 | 9 [1] |", &all, Mismatch),
    ] {
        let contexts = HashMap::from([(1, Context::within(page, range.clone()))]);
        let claims =
            check_in_context(sentence, &[Cited { number: 1, quote: &page[range.clone()] }], &contexts, "");
        assert_eq!(claims[0].check, expected, "{sentence}");
    }
}

#[test]
fn a_row_is_known_by_its_name_before_its_description() {
    let boats = "| Boat | Length | Use |\n|---|---|---|\n| ferry | 40 m | cars |\n| tug | 12 m | pulls the ferry |\n| cargo | 90 m | 30 cargo bays |\n| barge | 60 m | 8 cargo bays |";
    let flags = "| Code | Meaning |\n|---|---|\n| 210 | the lock is closed for repairs until further notice to all the boats in the canal |\n| 340 | high water is expected within the hour on both sides of the old weir below the town |";
    for (sentence, table, expected) in [
        ("The ferry is 40 m long [1].", boats, Matched),
        ("The ferry is 12 m long [1].", boats, Mismatch),
        ("The barge is 60 m long and has 8 cargo bays [1].", boats, Matched),
        ("Code 340 means that high water is expected [1].", flags, Matched),
        ("Code 210 means that high water is expected [1].", flags, Unchecked),
    ] {
        assert_eq!(check_against(sentence, &[table])[0].check, expected, "{sentence}");
    }
}

#[test]
fn a_cell_is_not_taken_for_its_neighbour() {
    let pits = "| Pit | Depth | Trucks |\n|---|---|---|\n| Elm | 52 | 6 |\n| Ash | 37 | 9 |";
    let years = "| Item | 2021 | 2022 |\n|---|---|---|\n| Revenue | 310 | 420 |\n| Net income | (35) | 18 |";
    let votes = "| Song | Votes | Kind |\n|---|---|---|\n| Reel | A:17, B:147 | dance |\n| Hymn | A:53, B:272 | slow church song |";
    let plans = "| Plan | Price |\n|---|---|\n| Pro | $20 |\n| Pro Plus | $45 |";
    let quoted = pits.lines().map(|row| format!("> {row}\n")).collect::<String>();
    for (sentence, table, expected) in [
        ("Ash has a depth of 37 [1].", quoted.as_str(), Matched),
        ("Ash has a depth of 52 [1].", &quoted, Mismatch),
        ("Elm and Ash have a depth of 52 and 37 respectively [1].", pits, Matched),
        ("Elm and Ash have a depth of 37 and 52 respectively [1].", pits, Mismatch),
        ("Revenue went from 310 in 2021 to 420 in 2022 [1].", years, Matched),
        ("Revenue went from 420 in 2021 to 310 in 2022 [1].", years, Mismatch),
        ("Net income was -35 in 2021 [1].", years, Matched),
        ("Net income was 35 in 2021 [1].", years, Mismatch),
        ("The Reel has 53 votes [1].", votes, Mismatch),
        ("The Reel has 17 votes of sort B [1].", votes, Unchecked),
        ("The offset is -849 [1].", "| Name | Value |\n|-|-|\n| offset | `-849` |", Matched),
        (
            "The locks fill bytes 96 through 135 [1].",
            "| Bytes | Use |\n|-|-|\n| 0..95 | Header |\n| 96..135 | Locks |",
            Matched,
        ),
        ("Pro Plus costs $25 more than Pro [1].", plans, Matched),
    ] {
        assert_eq!(check_against(sentence, &[table])[0].check, expected, "{sentence}");
    }
}

#[test]
fn a_header_that_is_a_unit_gives_it_to_its_column() {
    let table = "| Disk | MB/s | Min |\n|---|---|---|\n| Old | 2400 | 7 |";
    for (sentence, expected) in [
        ("It reads 2.4 GB/s [1].", Matched),
        ("It reads 2400 GB/s [1].", Mismatch),
        ("It takes 7 ms [1].", Unchecked),
    ] {
        assert_eq!(check_against(sentence, &[table])[0].check, expected, "{sentence}");
    }
}

#[test]
fn the_surroundings_vouch_for_a_figure_but_never_in_place_of_the_quotes_own() {
    let quote = "The port employs 58 people and opened in 2009.";
    let page = format!(
        "# Survey 417\n\nThe airport employs 300 people. It lies 12 km away.\n\n{quote}\n\nIt closed in 2015."
    );
    let start = page.find(quote).unwrap();
    let contexts = HashMap::from([(1, Context::within(&page, start..start + quote.len()))]);
    for (sentence, expected) in [
        ("Survey 417 counts 58 people [1].", Matched),
        ("The port, 12 km away, employs 58 people [1].", Matched),
        ("It opened in 2009 and closed in 2015 [1].", Matched),
        ("Our 40 tonnes can be handled by its 58 people [1].", Matched),
        ("We ship 40 tonnes [1].", Unchecked),
        ("The port employs 417 people [1].", Mismatch),
        ("The port employs 300 people [1].", Mismatch),
        ("The port employs 40 people [1].", Mismatch),
        ("The port opened in 2015 [1].", Mismatch),
    ] {
        let claims =
            check_in_context(sentence, &[Cited { number: 1, quote }], &contexts, "Who can take 40 tonnes?");
        assert_eq!(claims[0].check, expected, "{sentence}");
    }
}

#[test]
fn a_sentence_that_retells_the_one_beside_its_quote_is_neither_passed_nor_flagged() {
    let quote = "The lock opens when the basin holds 10 tonnes.";
    let page = format!("{quote} The weir floods the meadow at 20 tonnes.");
    let contexts = HashMap::from([(1, Context::within(&page, 0..quote.len()))]);
    for (sentence, expected) in [
        ("The lock opens at 10 tonnes [1].", Matched),
        ("The lock opens at 20 tonnes [1].", Mismatch),
        ("The weir floods the meadow at 20 tonnes [1].", Unchecked),
        ("The weir floods the meadow at 10 tonnes [1].", Unchecked),
    ] {
        let claims = check_in_context(sentence, &[Cited { number: 1, quote }], &contexts, "");
        assert_eq!(claims[0].check, expected, "{sentence}");
    }
}

#[test]
fn an_index_in_code_or_a_formula_is_no_citation() {
    for literal in ["`x[2]`", "$x[2]$", "$$y = x[2, 3]$$", r"\(x[2]\)", r"\[ y = x[2] \]"] {
        let markdown = format!("Take {literal} first [1].");
        let claims = check_against(&markdown, &["a"]);
        assert_eq!((claims[0].check, &claims[0].evidence[..]), (Unchecked, &[1][..]), "{literal}");
        assert_eq!(tidy(&markdown, Language::En, &|_| false), markdown);
        assert_eq!(find_markers(&markdown).len(), 1);
    }
    assert_eq!(check_against(r"It costs $5[1], or US$6\[2\].", &["$5", "$6"])[0].evidence, [1, 2]);
}

#[test]
fn sentences_about_real_documents_are_scored() {
    let (mut true_ones, mut false_ones) = (Vec::new(), Vec::new());
    for document in include_str!("held_out.txt").split("\n=== ").skip(1) {
        let (quote, cases) = document.split_once('\n').unwrap().1.rsplit_once("\n---\n").unwrap();
        for (truth, sentence) in cases.lines().map(|line| line.split_once(' ').unwrap()) {
            let state = check_against(&format!("{sentence} [1]."), &[quote])[0].check;
            if truth == "true" { &mut true_ones } else { &mut false_ones }.push((state, sentence));
        }
    }
    let count = |name: &str, cases: &[(ClaimState, &str)], wrong: ClaimState| {
        let misses: Vec<_> = cases.iter().filter(|(state, _)| *state == wrong).collect();
        let unchecked = cases.iter().filter(|(state, _)| *state == Unchecked).count();
        println!("{} {name}, {unchecked} unchecked, {} wrong: {misses:#?}", cases.len(), misses.len());
        misses.len()
    };
    let (flagged, passed) = (count("true", &true_ones, Mismatch), count("false", &false_ones, Matched));
    assert!(flagged <= 1 && passed <= 2);
}
