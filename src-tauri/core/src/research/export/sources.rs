//! The list of cited sources that ends an export.

use super::{
    markdown::{Reader, TARGET, escape, is_web_address},
    numbering::Numbering,
};
use crate::{
    Language,
    research::{Evidence, Report, Source},
};

pub(super) fn list(report: &Report, reader: Reader, numbering: &Numbering, language: Language) -> String {
    let cited = numbering.evidence(report);
    let first_use = |source: &Source| cited.iter().position(|(_, evidence)| evidence.source == source.id);
    let mut sources: Vec<&Source> =
        report.sources.iter().filter(|source| first_use(source).is_some()).collect();
    sources.sort_by_key(|source| first_use(source));
    let page = |evidence: &Evidence| match evidence.page {
        Some(page) => format!(" {}", language.text("export.page", &[("page", &page.to_string())])),
        None => String::new(),
    };
    let mut lines = Vec::new();
    for source in sources {
        let quotes = cited.iter().filter(|(_, evidence)| evidence.source == source.id);
        let name = name(source, reader, language);
        if reader != Reader::Converter {
            let numbers: Vec<_> =
                quotes.map(|(number, evidence)| format!("[{number}]{}", page(evidence))).collect();
            lines.push(format!("- {} {name}", numbers.join(" ")));
            continue;
        }
        lines.push(format!("- {name}"));
        lines.extend(quotes.map(|(number, evidence)| match table(&evidence.quote) {
            Some(table) => format!("  - {TARGET}{number}{TARGET}{}\n\n{table}\n", page(evidence)),
            None => format!("  - {TARGET}{number}{TARGET} “{}”{}", escape(&evidence.quote), page(evidence)),
        }));
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("## {}\n\n{}", language.text("export.sources", &[]), lines.join("\n"))
}

/// A quote that is a table with its header, set in under its list item.
fn table(quote: &str) -> Option<String> {
    let rows: Vec<&str> = quote.lines().map(str::trim).collect();
    let is_rule = |row: &&str| row.contains('-') && row.chars().all(|c| "|-: ".contains(c));
    if !rows.get(1).is_some_and(is_rule) || !rows.iter().all(|row| row.starts_with('|')) {
        return None;
    }
    let line = |row: &&str| {
        let cells: Vec<String> = row.replace("\\|", "¦").split('|').map(escape).collect();
        format!("    {}", cells.join("|").replace('¦', "\\|"))
    };
    Some(rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Its title, site, date and address.
fn name(source: &Source, reader: Reader, language: Language) -> String {
    let (site, place) = match url::Url::parse(&source.url) {
        Ok(url) if is_web_address(&source.url) => (
            escape(url.host_str().unwrap_or_default().trim_start_matches("www.")),
            format!("<{}>", url.as_str().replace('<', "%3C").replace('>', "%3E")),
        ),
        // Only the file's name: an export is passed on, and its folders are nobody else's business.
        _ => {
            let file = source.url.trim_start_matches("upload:").rsplit('/').next().unwrap_or_default();
            (String::new(), escape(&percent_encoding::percent_decode_str(file).decode_utf8_lossy()))
        }
    };
    let site = if reader == Reader::Script { String::new() } else { site };
    let title = Some(escape(&source.title)).filter(|title| *title != place).unwrap_or_default();
    let parts = [title, site, escape(source.published.as_deref().unwrap_or_default()), place];
    let name = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
    if source.snippet_only { format!("{name} {}", language.text("export.snippet_only", &[])) } else { name }
}
