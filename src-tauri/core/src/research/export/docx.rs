//! A Word document with real headings, lists, tables and links, so that it can be edited further.

use std::{io::Cursor, mem::take};

use docx_rs::{
    AbstractNumbering, BreakType, Docx, Hyperlink, HyperlinkType, IndentLevel, Level, LevelJc, LevelText,
    LineSpacing, NumberFormat, Numbering, NumberingId, Paragraph, Run, RunFonts, SpecialIndentType, Start,
    Style, StyleType, Table, TableCell, TableRow, VertAlignType, WidthType,
};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::document::{Document, Piece};
use crate::{Error, Result};

/// Sizes are in half points, and lengths in twentieths of a point.
const HEADING_SIZES: [usize; 6] = [40, 30, 26, 23, 22, 22];
const INDENT: i32 = 420;
const TEXT_WIDTH: usize = 8500;
const ACCENT: &str = "007A52";
const DANGER: &str = "B3261E";
/// Word has nine levels of lists.
const DEEPEST_LEVEL: usize = 8;

pub(super) fn write(document: &Document) -> Result<Vec<u8>> {
    let mut writer = Writer { docx: styled(), ..Writer::default() };
    for piece in &document.0 {
        match piece {
            Piece::Markdown(Event::Start(tag)) => writer.open(tag),
            Piece::Markdown(Event::End(tag)) => writer.close(*tag),
            Piece::Markdown(Event::Text(text)) => writer.text(text),
            Piece::Markdown(Event::Code(code)) => writer.add(Run::new().add_text(&**code).fonts(monospace())),
            Piece::Markdown(Event::SoftBreak) => writer.text(" "),
            Piece::Markdown(Event::HardBreak) => writer.add(Run::new().add_break(BreakType::TextWrapping)),
            Piece::Markdown(Event::TaskListMarker(done)) => writer.text(if *done { "☑ " } else { "☐ " }),
            Piece::Markdown(_) => {}
            Piece::Citation(number, _) => {
                let mut run = Run::new().add_text(format!("[{number}]")).color(ACCENT);
                run.run_property = run.run_property.vert_align(VertAlignType::SuperScript);
                writer.add(run);
            }
            Piece::Target(number) => writer.add(Run::new().add_text(format!("[{number}]")).bold()),
            Piece::Flag(note) => {
                writer.add(Run::new().add_text(format!(" (⚠ {note})")).color(DANGER).size(18))
            }
        }
    }
    let mut file = Cursor::new(Vec::new());
    writer.docx.build().pack(&mut file).map_err(Error::internal)?;
    Ok(file.into_inner())
}

fn styled() -> Docx {
    let base = Docx::new()
        .default_size(22)
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri").east_asia("Microsoft YaHei"))
        .default_line_spacing(LineSpacing::new().after(120).line(300));
    HEADING_SIZES.into_iter().enumerate().fold(base, |docx, (index, size)| {
        let style = Style::new(format!("Heading{}", index + 1), StyleType::Paragraph);
        let style = style.name(format!("heading {}", index + 1)).size(size).bold().outline_lvl(index);
        docx.add_style(style.line_spacing(LineSpacing::new().before(320).after(120)))
    })
}

fn monospace() -> RunFonts {
    RunFonts::new().ascii("Consolas").hi_ansi("Consolas")
}

#[derive(Default)]
struct Writer {
    docx: Docx,
    paragraph: Paragraph,
    link: Option<Hyperlink>,
    bold: u32,
    italic: u32,
    quoted: i32,
    in_code: bool,
    /// The numbering of each open list, and how many lists there have been.
    lists: Vec<usize>,
    list_count: usize,
    cells: Vec<TableCell>,
    rows: Vec<TableRow>,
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
            Tag::CodeBlock(_) | Tag::Table(_) => {
                self.finish_paragraph();
                self.in_code = matches!(tag, Tag::CodeBlock(_));
            }
            Tag::Strong | Tag::TableHead => self.bold += 1,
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
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quoted -= 1,
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Link => {
                if let Some(link) = self.link.take() {
                    self.paragraph = take(&mut self.paragraph).add_hyperlink(link);
                }
            }
            TagEnd::TableCell => self.cells.push(TableCell::new().add_paragraph(take(&mut self.paragraph))),
            TagEnd::TableHead | TagEnd::TableRow => {
                self.bold -= u32::from(tag == TagEnd::TableHead);
                self.rows.push(TableRow::new(take(&mut self.cells)));
            }
            TagEnd::Table => {
                let columns = self.rows.first().map_or(1, |row| row.cells.len().max(1));
                let table = Table::new(take(&mut self.rows)).set_grid(vec![TEXT_WIDTH / columns; columns]);
                let docx = take(&mut self.docx).add_table(table.width(TEXT_WIDTH, WidthType::Dxa));
                self.docx = docx.add_paragraph(Paragraph::new());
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
        let depth = self.level();
        let (format, label) =
            if first.is_some() { ("decimal", format!("%{}.", depth + 1)) } else { ("bullet", "•".into()) };
        let start = Start::new(first.unwrap_or(1) as usize);
        let level =
            Level::new(depth, start, NumberFormat::new(format), LevelText::new(label), LevelJc::new("left"))
                .indent(
                    Some(INDENT * (depth as i32 + 1)),
                    Some(SpecialIndentType::Hanging(INDENT)),
                    None,
                    None,
                );
        let docx = take(&mut self.docx).add_abstract_numbering(AbstractNumbering::new(id).add_level(level));
        self.docx = docx.add_numbering(Numbering::new(id, id));
    }

    fn text(&mut self, text: &str) {
        if self.in_code {
            let line = |run: Run, line: &str| run.add_text(line).add_break(BreakType::TextWrapping);
            self.add(text.lines().fold(Run::new().fonts(monospace()).size(18), line));
        } else if !text.is_empty() {
            self.add(Run::new().add_text(text));
        }
    }

    fn add(&mut self, run: Run) {
        let run = if self.bold > 0 { run.bold() } else { run };
        let run = if self.italic > 0 { run.italic() } else { run };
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
