//! Units and currencies beside a number, in both languages. They are only told apart, never converted.

/// The name of a unit: the first of its spellings.
pub(super) type Unit = &'static str;

pub(super) const PERCENT: Unit = "%";

const UNITS: &[&[&str]] = &[
    &[PERCENT, "percent", "per cent", "percentage point", "pct", "pp", "个百分点", "百分点"],
    &["$", "us$", "usd", "dollar", "us dollar", "美元", "美金"],
    &["€", "eur", "euro", "欧元"],
    &["£", "gbp", "英镑"],
    &["yuan", "rmb", "cny", "元", "人民币"],
    &["yen", "jpy", "日元"],
    &["km", "kilometer", "kilometre", "公里", "千米"],
    &["mile", "英里"],
    &["kg", "kilogram", "公斤", "千克"],
    &["ton", "tonne", "吨"],
    &["wh", "瓦时"],
    &["kwh", "千瓦时"],
    &["mwh", "兆瓦时"],
    &["gwh", "吉瓦时"],
    &["twh", "太瓦时"],
    &["kw", "kilowatt", "千瓦"],
    &["mw", "megawatt", "兆瓦"],
    &["gw", "gigawatt", "吉瓦"],
    &["kb"],
    &["mb"],
    &["gb"],
    &["tb"],
    &["°c", "℃", "摄氏度"],
    &["°f", "℉", "华氏度"],
    &["ms", "millisecond", "毫秒"],
    &["second", "秒"],
    &["minute", "min", "分钟"],
    &["hour", "小时", "个小时"],
    &["day", "天"],
    &["week", "周"],
    &["month", "个月"],
    &["year", "年", "周年"],
];

fn spellings() -> impl Iterator<Item = (Unit, &'static str)> {
    UNITS.iter().flat_map(|spellings| spellings.iter().map(|spelling| (spellings[0], *spelling)))
}

/// The unit that `text` starts with, and how many bytes it takes.
pub(super) fn leading(text: &str) -> Option<(Unit, usize)> {
    let rest = text.trim_start_matches([' ', '-']);
    let length = |spelling: &str| {
        let (word, after) = rest.split_at_checked(spelling.len())?;
        let is_word = spelling.ends_with(|c: char| c.is_ascii_alphabetic());
        let after = after.strip_prefix('s').filter(|_| is_word).unwrap_or(after);
        let runs_on = is_word && after.starts_with(|c: char| c.is_ascii_alphabetic());
        (word.eq_ignore_ascii_case(spelling) && !runs_on).then_some(text.len() - after.len())
    };
    spellings()
        .filter_map(|(unit, spelling)| Some((unit, length(spelling)?)))
        .max_by_key(|(_, length)| *length)
}

/// The currency that `text` ends with.
pub(super) fn trailing_currency(text: &str) -> Option<Unit> {
    const BEFORE: [&str; 9] = ["$", "€", "£", "usd", "eur", "gbp", "rmb", "cny", "jpy"];
    let text = text.trim_end_matches(' ');
    let ends_with = |spelling: &str| {
        let tail = text.len().checked_sub(spelling.len()).and_then(|start| text.get(start..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(spelling))
    };
    spellings().find(|(_, spelling)| BEFORE.contains(spelling) && ends_with(spelling)).map(|(unit, _)| unit)
}
