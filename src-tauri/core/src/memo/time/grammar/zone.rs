//! The zone that a time is given in, by its name or its offset.

use super::parser::{Parser, require};
use crate::memo::time::frame::fill;

/// From twelve hours behind UTC. These names have the opposite sign.
const WHOLE_HOURS: &str = "Etc/GMT+12 Etc/GMT+11 Etc/GMT+10 Etc/GMT+9 Etc/GMT+8 Etc/GMT+7 Etc/GMT+6 Etc/GMT+5 Etc/GMT+4 \
    Etc/GMT+3 Etc/GMT+2 Etc/GMT+1 UTC Etc/GMT-1 Etc/GMT-2 Etc/GMT-3 Etc/GMT-4 Etc/GMT-5 Etc/GMT-6 Etc/GMT-7 Etc/GMT-8 \
    Etc/GMT-9 Etc/GMT-10 Etc/GMT-11 Etc/GMT-12 Etc/GMT-13 Etc/GMT-14";

/// UTC-5, GMT+08:00, UTC+0530.
fn offset(p: &mut Parser) -> Option<&'static str> {
    p.need("utc|gmt")?;
    let sign = p.choose(&[("+", 1), ("-", -1)])?;
    let (hours, minutes) = match p.digits()? {
        (both, 4) => (both / 100, both % 100),
        (hours, _) => (hours, p.attempt(|p| p.need(":").and(p.digits())).map_or(0, |it| it.0)),
    };
    match (sign * hours, minutes) {
        (hours, 0) => WHOLE_HOURS.split(' ').nth(usize::try_from(hours + 12).ok()?),
        (5, 30) => Some("Asia/Kolkata"),
        (5, 45) => Some("Asia/Kathmandu"),
        (9, 30) => Some("Australia/Darwin"),
        _ => None,
    }
}

pub(super) fn zone(p: &mut Parser) -> Option<()> {
    let english = [
        ("utc|gmt|z", "UTC"),
        ("est|edt|et|eastern|eastern time|new york time|ny time|nyc time", "America/New_York"),
        ("cdt|ct|central time", "America/Chicago"),
        ("mst|mdt|mountain time", "America/Denver"),
        ("pst|pdt|pt|pacific|pacific time|sf time|la time", "America/Los_Angeles"),
        ("bst|london time|uk time", "Europe/London"),
        ("cet|cest|berlin time|paris time", "Europe/Paris"),
        ("jst|tokyo time", "Asia/Tokyo"),
        ("hkt|sgt|beijing time|china time|singapore time", "Asia/Shanghai"),
        ("ist|india time", "Asia/Kolkata"),
        ("aest|aedt|sydney time", "Australia/Sydney"),
        ("kst", "Asia/Seoul"),
    ];
    let chinese = [
        ("北京时间|香港时间", "Asia/Shanghai"),
        ("美东时间|美东|纽约时间", "America/New_York"),
        ("美西时间|美西|太平洋时间|加州时间", "America/Los_Angeles"),
        ("伦敦时间|英国时间", "Europe/London"),
        ("德国时间|法国时间|巴黎时间|柏林时间|欧洲中部时间", "Europe/Paris"),
        ("东京时间|日本时间", "Asia/Tokyo"),
    ];
    let offset = p.frame.clock.and_then(|_| p.attempt(offset));
    // "(UTC-05:00) Eastern Time" gives the offset of winter all the year.
    let named = p.attempt(|p| {
        let _is_closed = offset.is_some() && p.eat(")");
        p.choose(&chinese).or_else(|| p.frame.clock.and_then(|_| p.choose(&english)))
    });
    let zone = named.or(offset)?;
    require(!p.sees_more_digits("+|-"))?;
    p.weak = true;
    fill(&mut p.frame.zone, zone)
}
