//! Works out a calculation that a sentence writes down, such as `12 × 40 × $1.50 = $720`.

use std::{iter::Peekable, ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    agreement::{is_equal, rounds_to},
    amounts::Amount,
    figures::{Figure, pattern},
    notation::Sign,
    units::Unit,
};

/// What stands between two figures of a calculation: the noun of the first, and signs.
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?: ?/?[\p{L}&&[^x]]\p{L}*){0,3}(?<signs>[-−+×x*·÷/=≈() _,]+)(?:about |约 ?)?(?:US)?[$€£¥]?$")
});
static LATEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(?:left|right)|\\[a-z]+\{?|\}\{|[{}]"));
/// In bytes. With the most figures, this bounds how deep brackets go.
const LONGEST_JOINT: usize = 60;
const MOST_FIGURES: usize = 40;
/// By these a result may differ because it is in another unit.
const UNIT_STEPS: [f64; 10] = [8.0, 12.0, 24.0, 60.0, 1e3, 1024.0, 3600.0, 1e4, 1e6, 1e9];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Right,
    /// Right, if its unit is what it seems.
    Perhaps,
    Wrong,
}

/// By their indices among the sentence's figures.
pub(super) struct Equation {
    pub inputs: Range<usize>,
    pub result: usize,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    Figure(usize),
    Sign(char),
}

/// `figures` were read from `text`.
pub(super) fn find(text: &str, figures: &[Figure]) -> Vec<Equation> {
    let mut rows: Vec<Vec<Token>> = Vec::new();
    for (index, figure) in
        figures.iter().enumerate().take(MOST_FIGURES).filter(|(_, it)| it.amount().is_some())
    {
        let last = index.checked_sub(1).map(|at| &figures[at]).filter(|it| it.amount().is_some());
        let joint = last.and_then(|last| signs_between(text.get(last.range.end..figure.range.start)?));
        match joint.zip(rows.last_mut()) {
            Some((signs, row)) => row.extend(signs.chars().map(Token::Sign)),
            None => rows.push(opening(&text[..figure.range.start])),
        }
        rows.last_mut().into_iter().for_each(|row| row.push(Token::Figure(index)));
    }
    let of_row = |row: &Vec<Token>| {
        let sides: Vec<&[Token]> = row.split(|token| *token == Token::Sign('=')).collect();
        let solved = |result: &[Token], sum: &[Token]| {
            let ([result], inputs) = (&indices(result)[..], indices(sum)) else { return None };
            // In "= 5 + n", the 5 is no result.
            let goes_on =
                plain_signs(&text[figures[*result].range.end..]).trim_start().starts_with(is_operator);
            let outcome =
                check(sum, figures, figures[*result].amount()?).filter(|_| inputs.len() > 1 && !goes_on)?;
            Some(Equation { inputs: inputs[0]..inputs[inputs.len() - 1] + 1, result: *result, outcome })
        };
        let in_either_order =
            |pair: &[&[Token]]| solved(pair[1], pair[0]).or_else(|| solved(pair[0], pair[1]));
        // "216 tonnes (12 × 18)" has no equals sign, and may be no calculation.
        let explained = matches!(row[..], [Token::Figure(_), Token::Sign('('), ..]) && sides.len() == 1;
        let explained = explained.then(|| solved(&row[..1], &row[1..])).flatten();
        Vec::from_iter(
            sides
                .windows(2)
                .filter_map(in_either_order)
                .chain(explained.filter(|it| it.outcome == Outcome::Right)),
        )
    };
    rows.iter().flat_map(of_row).collect()
}

fn is_operator(c: char) -> bool {
    "-−+×*·÷/".contains(c)
}

fn indices(tokens: &[Token]) -> Vec<usize> {
    tokens
        .iter()
        .filter_map(|token| if let Token::Figure(index) = token { Some(*index) } else { None })
        .collect()
}

fn plain_signs(text: &str) -> String {
    let plain = |parts: &regex::Captures<'_>| match &parts[0] {
        r"\times" | r"\cdot" => "×",
        r"\div" => "÷",
        r"\approx" => "≈",
        r"\frac{" | r"\dfrac{" | "{" => "(",
        "}{" => ")÷(",
        "}" => ")",
        _ => "",
    };
    LATEX.replace_all(text, plain).into_owned()
}

fn signs_between(joint: &str) -> Option<String> {
    let joint = plain_signs(Some(joint).filter(|it| it.len() <= LONGEST_JOINT)?);
    let signs = JOINT.captures(&joint)?.name("signs")?.as_str();
    let signs = signs.replace([' ', '_'], "").replace('≈', "=");
    (!signs.is_empty() && !signs.contains(',')).then_some(signs)
}

/// The brackets that a calculation opens with. After an operator, as in "n × 12 + 3", it cannot be worked out.
fn opening(before: &str) -> Vec<Token> {
    let before = plain_signs(&before[before.floor_char_boundary(before.len().saturating_sub(40))..]);
    let rest = before.trim_end_matches(['(', ' ', '_', '$', '€', '£', '¥']);
    let brackets = before[rest.len()..].chars().filter(|c| *c == '(');
    rest.ends_with(is_operator).then_some('?').into_iter().chain(brackets).map(Token::Sign).collect()
}

/// `None` if `sum` is no calculation.
fn check(sum: &[Token], figures: &[Figure], result: &Amount) -> Option<Outcome> {
    let is_percent = |amount: &Amount| amount.unit.is_some_and(Unit::is_percent);
    let as_written = |it: &Amount| it.number.value;
    let as_share = |it: &Amount| it.number.value / if is_percent(it) { 100.0 } else { 1.0 };
    let converted = |it: &Amount| {
        it.unit
            .zip(result.unit)
            .and_then(|(own, unit)| own.convert(as_share(it), unit))
            .unwrap_or(as_share(it))
    };
    let mut values = Vec::new();
    for value in [&as_written as &dyn Fn(&Amount) -> f64, &as_share, &converted] {
        let of_figure = |index: usize| figures[index].amount().map(value);
        let mut tokens = sum.iter().copied().peekable();
        let total = add(&mut tokens, &of_figure)?;
        tokens.all(|token| token == Token::Sign(')')).then_some(())?;
        values.extend([total, total * result.scale, total * if is_percent(result) { 100.0 } else { 1.0 }]);
    }
    let fits = |value: f64| {
        let has_its_sign = result.sign != Sign::Minus || value < 0.0;
        has_its_sign && (is_equal(result.number.value, value.abs()) || rounds_to(value.abs(), result))
    };
    let in_another_unit =
        |value: &f64| UNIT_STEPS.iter().any(|step| fits(value * step) || fits(value / step));
    Some(match () {
        () if values.iter().copied().any(fits) => Outcome::Right,
        () if result.unit.is_some() && values.iter().any(in_another_unit) => Outcome::Perhaps,
        () => Outcome::Wrong,
    })
}

type Values<'a> = &'a dyn Fn(usize) -> Option<f64>;

fn sign(tokens: &mut Peekable<impl Iterator<Item = Token>>, signs: &str) -> Option<char> {
    match tokens.next_if(|token| matches!(token, Token::Sign(sign) if signs.contains(*sign)))? {
        Token::Sign(sign) => Some(sign),
        Token::Figure(_) => None,
    }
}

fn add(tokens: &mut Peekable<impl Iterator<Item = Token>>, values: Values) -> Option<f64> {
    let mut total = multiply(tokens, values)?;
    while let Some(sign) = sign(tokens, "+-−") {
        total += multiply(tokens, values)? * if sign == '+' { 1.0 } else { -1.0 };
    }
    Some(total)
}

fn multiply(tokens: &mut Peekable<impl Iterator<Item = Token>>, values: Values) -> Option<f64> {
    let mut total = operand(tokens, values)?;
    while let Some(sign) = sign(tokens, "×x*·÷/") {
        total *= operand(tokens, values)?.powi(if "÷/".contains(sign) { -1 } else { 1 });
    }
    total.is_finite().then_some(total)
}

/// A bracket may close after the last figure, where the tokens end.
fn operand(tokens: &mut Peekable<impl Iterator<Item = Token>>, values: Values) -> Option<f64> {
    match tokens.next()? {
        Token::Figure(index) => values(index),
        Token::Sign('-' | '−') => Some(-operand(tokens, values)?),
        Token::Sign('(') => {
            add(tokens, values).filter(|_| sign(tokens, ")").is_some() || tokens.peek().is_none())
        }
        Token::Sign(_) => None,
    }
}
