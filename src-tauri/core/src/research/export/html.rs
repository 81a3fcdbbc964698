//! One HTML file that loads nothing and runs nothing, for the screen and for printing to PDF.

use base64::{Engine, engine::general_purpose::STANDARD};
use pulldown_cmark::{Event, html::push_html};

use super::{
    document::{Document, Piece},
    language_of,
};
use crate::{Language, research::Report};

const STYLE: &str = include_str!("report.css");

pub(super) fn write(document: &Document<'_>, report: &Report, title: &str) -> String {
    let language = if language_of(report) == Language::Zh { "zh-CN" } else { "en" };
    let mut html = format!(
        "<!doctype html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n",
        escape(title)
    );
    let event = |piece: &Piece<'_>| {
        let markup = match piece {
            Piece::Markdown(event) => return event.clone(),
            Piece::Citation(number, quote) => {
                let quote = escape(quote);
                format!("<sup><a href=\"#e{number}\" title=\"{quote}\">[{number}]</a></sup>")
            }
            Piece::Target(number) => format!("<b class=\"quote\" id=\"e{number}\">[{number}]</b>"),
            Piece::Flag(note) => format!(" <mark>⚠ {}</mark>", escape(note)),
            Piece::Formula(formula) => formula.mathml(),
            Piece::Flowchart(chart) => format!("<figure>{}</figure>\n", chart.svg()),
            Piece::Picture(picture) => format!(
                "<figure><img width=\"{:.0}\" alt=\"{}\" src=\"data:image/png;base64,{}\"></figure>\n",
                picture.size[0],
                escape(&picture.source),
                STANDARD.encode(&picture.png)
            ),
        };
        Event::InlineHtml(markup.into())
    };
    push_html(&mut html, document.pieces.iter().map(event));
    html + "</body>\n</html>\n"
}

/// For HTML and XML alike.
pub(super) fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
