//! A Word document with real headings, lists, tables, links and equations, so that it can be edited further.

mod drawing;
mod math;
mod styles;

use std::{io::Cursor, mem::take, sync::LazyLock};

use docx_rs::{
    AlignmentType, BreakType, Docx, Hyperlink, HyperlinkType, IndentLevel, Numbering, NumberingId, Paragraph,
    Pic, Run, Shading, TableCell, TableRow, VertAlignType,
};
use pulldown_cmark::{Alignment, Event, Tag, TagEnd};
use regex::{Captures, Regex};

use self::styles::{INDENT, monospace, spacing};
use super::{
    Picture,
    document::{Document, Piece},
    markdown::FORMULA,
};
use crate::{Error, Result};

const ACCENT: &str = "007A52";
const DANGER: &str = "B3261E";
const MUTED: &str = "595959";
const SHADE: &str = "F2F2F2";
/// Word has nine levels of lists.
const DEEPEST_LEVEL: usize = 8;

/// A run that stands for XML which the library cannot write.
static STAND_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("<w:r><w:rPr ?/><w:t[^>]*>{FORMULA}([0-9]+)</w:t></w:r>")).expect("a valid pattern")
});

pub(super) fn write(document: &Document<'_>) -> Result<Vec<u8>> {
    let mut writer = Writer { docx: styles::page(), ..Writer::default() };
    for piece in &document.pieces {
        match piece {
            Piece::Markdown(Event::Start(tag)) => writer.open(tag),
            Piece::Markdown(Event::End(tag)) => writer.close(*tag),
            Piece::Markdown(Event::Text(text)) => writer.text(text),
            Piece::Markdown(Event::Code(code)) => writer.code(code),
            Piece::Markdown(Event::SoftBreak) => writer.text(" "),
            Piece::Markdown(Event::HardBreak) => writer.add(Run::new().add_break(BreakType::TextWrapping)),
            Piece::Markdown(Event::TaskListMarker(done)) => writer.text(if *done { "☑ " } else { "☐ " }),
            Piece::Markdown(_) => {}
            Piece::Citation(number, _) => writer.citation(*number),
            Piece::Target(number) => writer.target(*number),
            Piece::Flag(note) => {
                writer.add(Run::new().add_text(format!(" (⚠ {note})")).color(DANGER).size(18))
            }
            Piece::Formula(formula) => {
                let run = writer.stand_in(math::equation(formula));
                writer.paragraph = take(&mut writer.paragraph).add_run(run);
            }
            Piece::Picture(picture) => writer.figure(image(picture)),
            Piece::Flowchart(chart) => {
                let run = writer.stand_in(drawing::group(chart, 1000 + writer.xml.len()));
                writer.figure(run);
            }
        }
    }
    let mut parts = writer.docx.build();
    let real = |found: &Captures<'_>| {
        found[1].parse().ok().and_then(|index: usize| writer.xml.get(index)).cloned().unwrap_or_default()
    };
    // Only the head of a table may not split, and that is to repeat on each page.
    let xml =
        String::from_utf8_lossy(&parts.document).replace("<w:cantSplit />", "<w:cantSplit /><w:tblHeader />");
    parts.document = STAND_IN.replace_all(&xml, real).into_owned().into_bytes();
    let mut file = Cursor::new(Vec::new());
    parts.pack(&mut file).map_err(Error::internal)?;
    Ok(file.into_inner())
}

fn image(picture: &Picture) -> Run {
    let [width, height] = picture.size.map(|length| (length * drawing::scale_for(picture.size)) as u32);
    Run::new().add_image(Pic::new_with_dimensions(picture.png.clone(), 0, 0).size(width, height))
}

#[derive(Default)]
struct Writer {
    docx: Docx,
    paragraph: Paragraph,
    link: Option<Hyperlink>,
    bold: u32,
    italic: u32,
    struck: u32,
    /// Within a quote under Sources.
    small: bool,
    quoted: i32,
    in_code: bool,
    /// The numbering of each open list, and how many lists there have been.
    lists: Vec<usize>,
    list_count: usize,
    cells: Vec<TableCell>,
    rows: Vec<TableRow>,
    alignments: Vec<Alignment>,
    /// The bytes of each column's longest cell.
    lengths: Vec<usize>,
    in_head: bool,
    /// What each stand-in stands for.
    xml: Vec<String>,
}

impl Writer {
    fn open(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Heading { level, .. } => {
                self.finish_paragraph();
                self.paragraph =
                    Paragraph::new().style(&format!("Heading{}", *level as usize)).keep_next(true);
            }
            Tag::List(first) => self.open_list(*first),
            Tag::Item => {
                let id = NumberingId::new(self.lists.last().copied().unwrap_or_default());
                self.paragraph = Paragraph::new().numbering(id, IndentLevel::new(self.level()));
            }
            Tag::BlockQuote(_) => self.quoted += 1,
            Tag::Paragraph if self.paragraph.property.numbering_property.is_none() => {
                let indent = INDENT * self.lists.len() as i32;
                self.paragraph = take(&mut self.paragraph).indent(Some(indent), None, None, None);
            }
            Tag::CodeBlock(_) => {
                self.finish_paragraph();
                self.in_code = true;
            }
            Tag::Table(alignments) => {
                self.finish_paragraph();
                (self.alignments, self.lengths) = (alignments.clone(), vec![0; alignments.len()]);
            }
            Tag::TableHead => self.in_head = true,
            Tag::Strong => self.bold += 1,
            Tag::Strikethrough => self.struck += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Link { dest_url, .. } => {
                self.link = Some(Hyperlink::new(&**dest_url, HyperlinkType::External))
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock => {
                self.finish_paragraph();
                self.in_code = false;
                self.small &= tag != TagEnd::Item;
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quoted -= 1,
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Strikethrough => self.struck -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Link => {
                if let Some(link) = self.link.take() {
                    self.paragraph = take(&mut self.paragraph).add_hyperlink(link);
                }
            }
            TagEnd::TableCell => self.finish_cell(),
            TagEnd::TableHead | TagEnd::TableRow => {
                let row = TableRow::new(take(&mut self.cells));
                self.rows.push(if take(&mut self.in_head) { row.cant_split() } else { row });
            }
            TagEnd::Table => {
                let docx = take(&mut self.docx).add_table(styles::table(take(&mut self.rows), &self.lengths));
                self.docx = docx.add_paragraph(Paragraph::new().line_spacing(spacing(0, 160)));
            }
            _ => {}
        }
    }

    fn level(&self) -> usize {
        self.lists.len().saturating_sub(1).min(DEEPEST_LEVEL)
    }

    /// Each list has a numbering of its own, so that it starts from its own first number.
    fn open_list(&mut self, first: Option<u64>) {
        self.finish_paragraph();
        self.list_count += 1;
        // The library writes a numbering 1 of its own.
        let id = self.list_count + 1;
        self.lists.push(id);
        let docx = take(&mut self.docx).add_abstract_numbering(styles::list(id, self.level(), first));
        self.docx = docx.add_numbering(Numbering::new(id, id));
    }

    fn finish_cell(&mut self) {
        let (column, paragraph) = (self.cells.len(), take(&mut self.paragraph));
        if let Some(longest) = self.lengths.get_mut(column) {
            *longest = paragraph.raw_text().len().max(*longest);
        }
        let paragraph = paragraph.align(match self.alignments.get(column) {
            Some(Alignment::Right) => AlignmentType::Right,
            Some(Alignment::Center) => AlignmentType::Center,
            _ => AlignmentType::Left,
        });
        let paragraph = paragraph.line_spacing(spacing(0, 240)).keep_next(self.in_head);
        let cell = TableCell::new().add_paragraph(paragraph);
        self.cells.push(if self.in_head { cell.shading(Shading::new().fill(SHADE)) } else { cell });
    }

    fn text(&mut self, text: &str) {
        if self.in_code {
            let line = |run: Run, (index, line): (usize, &str)| match index {
                0 => run.add_text(line),
                _ => run.add_break(BreakType::TextWrapping).add_text(line),
            };
            self.add(text.lines().enumerate().fold(Run::new().fonts(monospace()).size(18), line));
        } else if !text.is_empty() {
            self.add(Run::new().add_text(text));
        }
    }

    fn code(&mut self, code: &str) {
        self.add(Run::new().add_text(code).fonts(monospace()).size(20).shading(Shading::new().fill(SHADE)));
    }

    fn citation(&mut self, number: u32) {
        let mut run = Run::new().add_text(format!("[{number}]")).color(ACCENT);
        run.run_property = run.run_property.vert_align(VertAlignType::SuperScript);
        let link = Hyperlink::new(format!("source_{number}"), HyperlinkType::Anchor).add_run(run);
        self.paragraph = take(&mut self.paragraph).add_hyperlink(link);
    }

    /// A quote is set in under its source, with its number in place of a bullet.
    fn target(&mut self, number: u32) {
        let (id, run) = (number as usize, Run::new().add_text(format!("[{number}]")).bold().size(18));
        let paragraph = Paragraph::new().indent(Some(INDENT), None, None, None);
        self.paragraph =
            paragraph.add_bookmark_start(id, format!("source_{number}")).add_run(run).add_bookmark_end(id);
        self.small = true;
    }

    fn stand_in(&mut self, xml: String) -> Run {
        self.xml.push(xml);
        Run::new().add_text(format!("{FORMULA}{}", self.xml.len() - 1))
    }

    fn figure(&mut self, run: Run) {
        self.finish_paragraph();
        self.paragraph = Paragraph::new().align(AlignmentType::Center).add_run(run);
        self.finish_paragraph();
    }

    fn add(&mut self, run: Run) {
        let run = if self.bold > 0 || self.in_head { run.bold() } else { run };
        let run = if self.struck > 0 { run.strike() } else { run };
        let run = if self.small { run.size(18) } else { run };
        let run = if self.italic > 0 { run.italic() } else { run };
        let run = if self.quoted > 0 { run.color(MUTED) } else { run };
        match self.link.take() {
            Some(link) => self.link = Some(link.add_run(run.color(ACCENT).underline("single"))),
            None => self.paragraph = take(&mut self.paragraph).add_run(run),
        }
    }

    fn finish_paragraph(&mut self) {
        let mut paragraph = take(&mut self.paragraph);
        if self.quoted > 0 {
            paragraph = paragraph.indent(Some(INDENT * self.quoted), None, None, None);
        }
        if !paragraph.children.is_empty() {
            self.docx = take(&mut self.docx).add_paragraph(paragraph);
        }
    }
}
