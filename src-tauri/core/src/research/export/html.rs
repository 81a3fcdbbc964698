//! One HTML file that loads nothing and runs nothing, for the screen and for printing to PDF.

use pulldown_cmark::{Event, html::push_html};

use super::{
    document::{Document, Piece},
    language_of,
};
use crate::{Language, research::Report};

const STYLE: &str = include_str!("report.css");

pub(super) fn write(document: &Document, report: &Report) -> String {
    let language = if language_of(report) == Language::Zh { "zh-CN" } else { "en" };
    let mut html = format!(
        "<!doctype html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n",
        escape(&report.goal)
    );
    let event = |piece: &Piece| {
        let markup = match piece {
            Piece::Markdown(event) => return event.clone(),
            Piece::Citation(number, quote) => {
                let quote = escape(quote);
                format!("<sup><a href=\"#e{number}\" title=\"{quote}\">[{number}]</a></sup>")
            }
            Piece::Target(number) => format!("<b class=\"quote\" id=\"e{number}\">[{number}]</b>"),
            Piece::Flag(note) => format!(" <mark>⚠ {}</mark>", escape(note)),
        };
        Event::InlineHtml(markup.into())
    };
    push_html(&mut html, document.0.iter().map(event));
    html + "</body>\n</html>\n"
}

fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
