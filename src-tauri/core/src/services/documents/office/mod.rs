//! Word, Excel and PowerPoint files, with tracked changes accepted. Each slide is a page.

use std::io::Cursor;

use office_oxide::{
    DocumentFormat, OfficeError,
    ir::{Element, InlineContent, List, ListStyle, Note, Section, Table, VerticalAlign},
    options::ParseOptions,
};

use super::{
    Document, DocumentFault, MOST_MEMORY_MB, MOST_UNPACKED_MB, blocks, date, one_line,
    table::{self, Cell},
    usable_title,
};

/// How a file of the older formats starts, and so does one of the newer that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn read(bytes: Vec<u8>, format: DocumentFormat) -> Result<Document, DocumentFault> {
    let file = open(bytes, format)?;
    let losses: Vec<String> = (file.damage().into_iter())
        .filter(|damage| damage.is_loss())
        .map(|damage| damage.part.unwrap_or(damage.detail))
        .collect();
    let content = file.to_ir();
    let has_slides = matches!(file.format(), DocumentFormat::Pptx | DocumentFormat::Ppt);
    // For want of a title the parser gives the first sheet's name or any heading, which say less than the file's name.
    let is_own = |title: &String| {
        has_slides || content.sections.iter().all(|section| section.title.as_ref() != Some(title))
    };
    let mut document = Document {
        title: usable_title(content.metadata.title.clone().filter(is_own)),
        // The day of creation is often that of a template.
        published: content
            .metadata
            .modified
            .as_deref()
            .or(content.metadata.created.as_deref())
            .and_then(date::parse),
        warnings: DocumentFault::parts_unread(&losses).into_iter().collect(),
        ..Document::default()
    };
    let writer = Writer { is_sheet: matches!(file.format(), DocumentFormat::Xlsx | DocumentFormat::Xls) };
    let sections = content.sections.iter().map(|section| writer.section(section));
    if has_slides {
        sections.for_each(|slide| document.push_page(&blocks::tidy(&slide)));
    } else {
        let margins =
            content.sections.iter().flat_map(|section| [&section.header, &section.footer]).flatten();
        let mut margins: Vec<String> = margins.flat_map(|margin| writer.blocks(&margin.content)).collect();
        margins.retain(|text| text.contains(char::is_alphabetic));
        margins.sort();
        margins.dedup();
        document.text = sections.chain(margins).collect::<Vec<_>>().join("\n\n");
    }
    Ok(document)
}

fn open(bytes: Vec<u8>, format: DocumentFormat) -> Result<office_oxide::Document, DocumentFault> {
    let is_compound = bytes.starts_with(COMPOUND_FILE);
    if !is_compound {
        super::archive::open(&bytes)?;
    }
    let mut options = ParseOptions::default();
    options.limits.package_bytes = (MOST_UNPACKED_MB as u64) << 20;
    options.limits.part_bytes = options.limits.package_bytes;
    options.limits.memory_bytes = (MOST_MEMORY_MB as u64) << 20;
    let format = if is_compound { format } else { format.ooxml_upgrade().unwrap_or(format) };
    office_oxide::Document::from_reader_with(Cursor::new(bytes), format, &options).map_err(
        |cause| match cause {
            OfficeError::UnsupportedFormat(_) if is_compound => DocumentFault::Locked,
            _ => DocumentFault::Damaged,
        },
    )
}

struct Writer {
    /// A sheet's first row need not be its header.
    is_sheet: bool,
}

impl Writer {
    fn section(&self, section: &Section) -> String {
        let mut written = self.blocks(&section.elements);
        // The name of a sheet, or the title of a slide, unless the text has it too.
        if let Some(title) = section.title.as_deref().map(one_line)
            && !written.iter().any(|block| one_line(block.trim_start_matches('#')) == title)
        {
            written.insert(0, blocks::heading(2, &title));
        }
        written.extend(section.speaker_notes.iter().map(|notes| blocks::quotation(&self.blocks(notes))));
        written.join("\n\n")
    }

    fn blocks(&self, elements: &[Element]) -> Vec<String> {
        let (mut written, mut counted) = (Vec::new(), 0);
        for element in elements {
            match element {
                Element::Heading(heading) => {
                    written.push(blocks::heading(heading.level.into(), &inline(&heading.content)))
                }
                Element::Paragraph(paragraph) => written.push(blocks::paragraph(&inline(&paragraph.content))),
                Element::Table(table) => written.push(self.table(table)),
                Element::List(list) => written.push(self.list(list, counted)),
                Element::CodeBlock(code) => {
                    written.push(blocks::code(code.language.as_deref().unwrap_or_default(), &code.content))
                }
                Element::TextBox(frame) => written.extend(self.blocks(&frame.content)),
                Element::Footnote(note) => written.push(self.note(note, "")),
                Element::Endnote(note) => written.push(self.note(note, "e")),
                // Pictures, shapes and breaks.
                _ => {}
            }
            counted = match element {
                Element::List(list) if list.ordered => first_number(list, counted) + list.items.len() - 1,
                _ => 0,
            };
        }
        written.retain(|block| !block.trim().is_empty());
        written
    }

    /// `counted` is the last number of a list directly above, which this one continues.
    fn list(&self, list: &List, counted: usize) -> String {
        let style = match list.style {
            Some(ListStyle::LowerAlpha) => "a",
            Some(ListStyle::UpperAlpha) => "A",
            Some(ListStyle::LowerRoman) => "i",
            Some(ListStyle::UpperRoman) => "I",
            _ => "1",
        };
        let items = list.items.iter().zip(first_number(list, counted)..).map(|(item, number)| {
            let mut content = self.blocks(&item.content);
            content.extend(item.nested.iter().map(|nested| self.list(nested, 0)));
            blocks::item(
                &if list.ordered { blocks::ordinal(style, number) + "." } else { "-".to_owned() },
                &content,
            )
        });
        items.collect::<Vec<_>>().join("\n")
    }

    fn table(&self, table: &Table) -> String {
        // A table of one column is a frame around ordinary text.
        if !self.is_sheet && table.rows.iter().all(|row| row.cells.len() == 1) {
            let blocks = table.rows.iter().flat_map(|row| self.blocks(&row.cells[0].content));
            return blocks.collect::<Vec<_>>().join("\n\n");
        }
        let rows = table.rows.iter().map(|row| {
            let cells = row.cells.iter().map(|cell| Cell {
                text: match (one_line(&self.blocks(&cell.content).join(" ")), &cell.formula) {
                    // A program that writes a workbook may leave its formulas uncalculated.
                    (text, Some(formula)) if text.is_empty() && cell.data_type.is_none() => {
                        format!("={}", formula.trim_start_matches('='))
                    }
                    (text, _) => text,
                },
                columns: cell.col_span as usize,
                rows: cell.row_span as usize,
            });
            cells.collect()
        });
        let header_rows = table.rows.iter().take_while(|row| row.is_header && !self.is_sheet).count();
        table::with_spans(rows.collect(), header_rows)
    }

    /// A comment comes as a note too, labelled with its author.
    fn note(&self, note: &Note, prefix: &str) -> String {
        let comment = note.marker.clone().filter(|marker| marker.chars().count() > 4);
        let label = comment.unwrap_or_else(|| blocks::note_mark(&format!("{prefix}{}", note.id)));
        format!("{label}: {}", self.blocks(&note.content).join(" "))
    }
}

fn first_number(list: &List, counted: usize) -> usize {
    list.start_number.map_or(counted + 1, |number| number.max(1) as usize)
}

fn inline(content: &[InlineContent]) -> String {
    let mut text = String::new();
    for piece in content {
        let written = match piece {
            InlineContent::Text(span) => match span.vertical_align {
                _ if span.text.trim().is_empty() => span.text.clone(),
                Some(VerticalAlign::Superscript) => {
                    span.text.replacen(span.text.trim(), &blocks::superscript(&span.text), 1)
                }
                Some(VerticalAlign::Subscript) => blocks::subscript(&text, &span.text),
                _ if span.strikethrough => format!("~~{}~~", span.text),
                _ => span.text.clone(),
            },
            InlineContent::LineBreak => "\n".to_owned(),
            InlineContent::FootnoteRef(note) => blocks::note_mark(&note.note_id.to_string()),
            InlineContent::EndnoteRef(note) => blocks::note_mark(&format!("e{}", note.note_id)),
            _ => String::new(),
        };
        text += &written;
    }
    text
}

#[cfg(test)]
mod tests;
