//! An EPUB book: its chapters in reading order, with its title and date.

use std::{collections::HashMap, sync::LazyLock};

use percent_encoding::percent_decode_str;
use quick_xml::{Reader, XmlVersion, events::Event};
use regex::Regex;
use url::Url;

use super::{
    Document, DocumentFault, LONGEST_TEXT_MB,
    archive::{self, Archive},
    date, html,
};
use crate::{
    encoding::Decoded,
    services::xml::{self, Node},
};

pub(super) fn read(bytes: &[u8]) -> Result<Document, DocumentFault> {
    let mut book = archive::open(bytes)?;
    let container = text_of(&mut book, "META-INF/container.xml")?.ok_or(DocumentFault::Damaged)?;
    let roots = attributes(&container, "rootfile", ["full-path"])?;
    let [path] = roots.first().ok_or(DocumentFault::Damaged)?;
    let package = text_of(&mut book, path)?.ok_or(DocumentFault::Damaged)?;
    let files: HashMap<String, String> = attributes(&package, "item", ["id", "href"])?
        .into_iter()
        .map(|[id, address]| (id, address))
        .collect();

    let (mut document, mut unread) = (metadata(&package)?, Vec::new());
    for [id] in attributes(&package, "itemref", ["idref"])? {
        let name = files.get(&id).and_then(|address| resolve(path, address)).unwrap_or(id);
        match text_of(&mut book, &name)? {
            Some(chapter) => document.text.extend([&html::whole(&with_end_tags(&chapter)), "\n\n"]),
            None => unread.push(name),
        }
        if document.text.len() > LONGEST_TEXT_MB << 20 {
            return Err(DocumentFault::TooLarge { limit_mb: LONGEST_TEXT_MB });
        }
    }
    if !unread.is_empty() && document.text.trim().is_empty() {
        return Err(if book.has("META-INF/encryption.xml") {
            DocumentFault::Locked
        } else {
            DocumentFault::Damaged
        });
    }
    document.warnings.extend(DocumentFault::parts_unread(&unread));
    Ok(document)
}

/// `None` for a part that is missing or no text, which the caller names. The format's own encoding is UTF-8.
fn text_of(book: &mut Archive, name: &str) -> Result<Option<String>, DocumentFault> {
    let Some(bytes) = book.part(name)? else { return Ok(None) };
    let encoding = html::declared_encoding(&bytes).or("utf-8".parse().ok());
    Ok(Decoded::from_bytes(name, &bytes, encoding).ok().map(|decoded| decoded.text))
}

/// The name in the archive that `address` leads to from the part `from`.
fn resolve(from: &str, address: &str) -> Option<String> {
    let url = Url::parse("book:/").ok()?.join(from).ok()?.join(address).ok()?;
    Some(percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy().into_owned())
}

/// These attributes of each `element`. One that is missing is empty.
fn attributes<const N: usize>(
    xml: &str,
    element: &str,
    names: [&str; N],
) -> Result<Vec<[String; N]>, DocumentFault> {
    let (mut reader, mut found) = (Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().map_err(|_| DocumentFault::Damaged)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == element => {
                let value = |name| {
                    Some(
                        tag.try_get_attribute(name)
                            .ok()??
                            .normalized_value(XmlVersion::Implicit1_0)
                            .ok()?
                            .into_owned(),
                    )
                };
                found.push(names.map(|name| value(name).unwrap_or_default()));
            }
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}

fn metadata(package: &str) -> Result<Document, DocumentFault> {
    let (mut document, mut text) = (Document::default(), String::new());
    let walked = xml::walk(package, |node| match node {
        Node::Open(_) => text.clear(),
        Node::Text(piece) => text += piece,
        Node::Close("title") if document.title.is_empty() => document.title.clone_from(&text),
        Node::Close("date") if document.published.is_none() => document.published = date::parse(&text),
        Node::Close(_) => {}
    });
    walked.map(|()| document).map_err(|_| DocumentFault::Damaged)
}

/// An HTML parser takes `<title/>` for an opening, and the rest of the chapter for its content.
fn with_end_tags(xhtml: &str) -> String {
    static EMPTY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<(title|script|style|a|div|span|p|sup|iframe|audio|video|h[1-6])(\s[^<>]*)?/>")
            .expect("a valid pattern")
    });
    EMPTY.replace_all(xhtml, "<$1$2></$1>").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::documents::{blocks::tidy, tests::zip};

    const CONTAINER: (&str, &str) = (
        "META-INF/container.xml",
        "<container><rootfiles><rootfile full-path='book/all.opf'/></rootfiles></container>",
    );
    const PACKAGE: (&str, &str) = (
        "book/all.opf",
        "<package xmlns:dc='dc'><metadata><dc:title>Ebb &amp; flow</dc:title><dc:date>2018-04-02</dc:date></metadata>\
         <manifest><item id='a' href='a.xhtml'/><item id='z' href='../text/z%201.xhtml'/><item id='m' href='m.xhtml'/></manifest>\
         <spine><itemref idref='z'/><itemref idref='m'/><itemref idref='a'/></spine></package>",
    );

    #[test]
    fn chapters_come_in_reading_order_and_a_missing_one_is_named() {
        let first = (
            "text/z 1.xhtml",
            "<html><head><title/></head><body><h1>Ebb</h1><p>10<sup>3</sup> m</p></body></html>",
        );
        let book = read(&zip(&[CONTAINER, PACKAGE, ("book/a.xhtml", "<h1>Flow</h1>"), first])).unwrap();
        assert_eq!(tidy(&book.text), "# Ebb\n\n10³ m\n\n# Flow");
        assert_eq!((&*book.title, book.published.as_deref()), ("Ebb & flow", Some("2018-04-02")));
        assert!(book.warnings[0].to_string().contains("book/m.xhtml"));
    }

    #[test]
    fn a_protected_book_is_called_so() {
        let book = zip(&[CONTAINER, PACKAGE, ("META-INF/encryption.xml", ""), ("book/a.xhtml", "\0\u{1}")]);
        assert!(matches!(read(&book), Err(DocumentFault::Locked)));
    }
}
