//! The text of a Word document: paragraphs, table rows and notes, with tracked changes accepted.

use std::io::{Cursor, Read};

use super::DocumentFault;
use crate::services::xml::{self, Node};

/// Unpacked, so that a small archive cannot fill the memory.
const LARGEST_PART_MB: usize = 100;

pub(super) fn read(bytes: &[u8]) -> Result<String, DocumentFault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| DocumentFault::Damaged)?;
    let mut text = String::new();
    for name in ["word/document.xml", "word/footnotes.xml", "word/endnotes.xml"] {
        let Ok(part) = archive.by_name(name) else { continue };
        let (mut xml, limit) = (Vec::new(), LARGEST_PART_MB << 20);
        if part.size() > limit as u64 {
            return Err(DocumentFault::TooLarge { limit_mb: LARGEST_PART_MB });
        }
        part.take(limit as u64).read_to_end(&mut xml).map_err(|_| DocumentFault::Damaged)?;
        append(str::from_utf8(&xml).map_err(|_| DocumentFault::Damaged)?, &mut text)
            .map_err(|_| DocumentFault::Damaged)?;
    }
    Ok(text)
}

fn append(xml: &str, text: &mut String) -> Result<(), quick_xml::Error> {
    let (mut in_text, mut cells, mut ignored) = (false, 0, 0);
    xml::walk(xml, |node| match node {
        // A fallback repeats a text box, and paragraph properties define tab stops.
        Node::Open("Fallback" | "moveFrom" | "pPr") => ignored += 1,
        Node::Close("Fallback" | "moveFrom" | "pPr") => ignored -= 1,
        _ if ignored > 0 => {}
        Node::Open("t") => in_text = true,
        Node::Close("t") => in_text = false,
        Node::Text(piece) if in_text => text.push_str(piece),
        Node::Open("tab") => text.push('\t'),
        Node::Open("br" | "cr") => text.push('\n'),
        Node::Open("noBreakHyphen") => text.push('-'),
        Node::Open("tc") => cells += 1,
        Node::Close("tc") => {
            cells -= 1;
            text.push_str("| ");
        }
        Node::Close("p") if cells > 0 => text.push(' '),
        Node::Close("tr") => {
            text.truncate(text.trim_end_matches("| ").len());
            text.push('\n');
        }
        Node::Close("p" | "tbl") => text.push_str("\n\n"),
        _ => {}
    })
}

#[test]
fn paragraphs_and_tables_are_read_in_order() {
    use docx_rs::{Delete, Docx, Paragraph, Run, Table, TableCell, TableRow};
    let paragraph = |text: &str| Paragraph::new().add_run(Run::new().add_text(text));
    let cell = |text: &str| TableCell::new().add_paragraph(paragraph(text));
    let deleted = Delete::new().add_run(Run::new().add_delete_text("gone"));
    let mut file = Cursor::new(Vec::new());
    Docx::new()
        .add_paragraph(paragraph("R&D 成本").add_delete(deleted).add_run(Run::new().add_text("下降")))
        .add_table(Table::new(vec![TableRow::new(vec![cell("2025"), cell("12%")])]))
        .build()
        .pack(&mut file)
        .unwrap();
    assert_eq!(super::tidy(&read(file.get_ref()).unwrap()), "R&D 成本下降\n\n2025 | 12%");
}
