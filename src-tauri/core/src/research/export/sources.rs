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
        lines
            .extend(quotes.map(|(number, it)| {
                format!("  - {TARGET}{number}{TARGET}{}{}", page(it), quoted(&it.quote))
            }));
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("## {}\n\n{}", language.text("export.sources", &[]), lines.join("\n"))
}

/// A quote, set in under its list item. A table in it stays one, and rows that come without a header read as a list.
fn quoted(quote: &str) -> String {
    let lines: Vec<&str> = quote.lines().map(str::trim).collect();
    let is_rule = |row: &&str| row.contains('-') && row.chars().all(|c| "|-: ".contains(c));
    let cells = |row: &str| -> Vec<String> {
        let row = row.replace("\\|", "¦");
        let row = row.strip_prefix('|').unwrap_or(&row);
        row.strip_suffix('|').unwrap_or(row).split('|').map(|cell| escape(cell).replace('¦', "\\|")).collect()
    };
    let mut text = String::new();
    for block in lines.chunk_by(|a, b| a.starts_with('|') == b.starts_with('|')) {
        let words = if !block[0].starts_with('|') {
            escape(&block.join(" "))
        } else if block.get(1).is_some_and(is_rule) {
            text.push('\n');
            text.extend(block.iter().map(|row| format!("\n    |{}|", cells(row).join("|"))));
            text.push('\n');
            continue;
        } else {
            let rows = block.iter().filter(|row| !is_rule(row));
            rows.map(|row| cells(row).join(" · ")).collect::<Vec<_>>().join("; ")
        };
        if !words.is_empty() {
            text += &format!("{}“{words}”", if text.ends_with('\n') { "\n    " } else { " " });
        }
    }
    text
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
