use super::{ClaimChangeKind::*, *};

/// One line as `-` or `+` and its text, with the changed words in braces.
fn shown(line: &LineChange) -> String {
    let sign = match line.kind {
        LineKind::Same => " ",
        LineKind::Removed => "-",
        LineKind::Added => "+",
    };
    let span = |span: &Span| if span.changed { format!("{{{}}}", span.text) } else { span.text.clone() };
    line.spans.iter().map(span).fold(sign.to_owned(), |line, span| line + &span)
}

#[test]
fn a_rewritten_line_shows_its_changed_words_in_either_language() {
    let old = "# 电池\n\n钠电池的成本为每瓦时0.5元[1]。\n\nSales rose sharply last year.\n\nGone.";
    let new = "# 电池\n\nAn opening.\n\n钠电池的售价为每瓦时0.45元[1]。\n\nSales fell sharply last year.\n";
    assert_eq!(
        compare(old, new).lines.iter().map(shown).collect::<Vec<_>>(),
        [
            " # 电池",
            "+An opening.",
            "-钠电池的{成本}为每瓦时{0.5}元[1]。",
            "+钠电池的{售价}为每瓦时{0.45}元[1]。",
            "-Sales {rose} sharply last year.",
            "+Sales {fell} sharply last year.",
            "-Gone.",
        ]
    );
}

#[test]
fn claims_are_told_apart_by_what_they_say() {
    let cases: &[(&str, &str, &[ClaimChangeKind])] = &[
        ("It sold well [1]. It is cheap.", "It is cheap. It sold well [4].", &[]),
        ("去年销量为1.2万台[1]。", "去年共卖出12,000台[1]。", &[Reworded]),
        ("去年销量为1.2万台[1]。", "去年销量为1.5万台[2]。", &[FigureChanged]),
        ("The plant opened in March 2024 [1].", "In March 2024 the firm opened its plant [1].", &[Reworded]),
        ("The plant opened in March 2024 [1].", "The plant opened in May 2024 [1].", &[FigureChanged]),
        ("Elm has 6 trucks and Ash has 9 [1].", "Elm has 9 and Ash has 6 [1].", &[FigureChanged]),
        ("Elm has 6 trucks and Ash has 9 [1].", "Ash has 9 trucks and Elm has 6 [1].", &[Reworded]),
        ("The cells are safe [1].", "The cells are not safe [1].", &[Added, Dropped]),
        ("钠电池耐低温[1]。", "欧洲市场仍在观望[2]。", &[Added, Dropped]),
        ("", "A first claim.", &[Added]),
    ];
    for (old, new, expected) in cases {
        let kinds: Vec<_> = compare(old, new).claims.iter().map(|change| change.kind).collect();
        assert_eq!(kinds, *expected, "{old} → {new}");
    }
}

#[test]
fn a_changed_figure_is_named() {
    let comparison = compare("In 2024 it grew 30% [1]. It is new.", "In 2024 it grew 35% [1]. It is new.");
    assert_eq!(comparison.claims[0].old_figures, ["30%"]);
    assert_eq!(comparison.claims[0].new_figures, ["35%"]);
    assert_eq!(comparison.unchanged_claims, 1);
}
