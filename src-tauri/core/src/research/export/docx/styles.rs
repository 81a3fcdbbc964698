//! How a Word export looks: the page, the headings, lists and tables.

use docx_rs::{
    AbstractNumbering, AlignmentType, Docx, Footer, Level, LevelJc, LevelText, LineSpacing, LineSpacingType,
    NumberFormat, PageMargin, PageNum, Paragraph, RunFonts, SpecialIndentType, Start, Style, StyleType,
    Table, TableBorder, TableBorderPosition, TableCellMargins, TableRow, WidthType,
};

/// Sizes are in half points, and lengths in twentieths of a point.
const HEADING_SIZES: [usize; 6] = [40, 30, 26, 23, 22, 22];
pub(super) const INDENT: i32 = 420;
const TEXT_WIDTH: usize = 9000;

pub(super) fn page() -> Docx {
    let number = Paragraph::new().align(AlignmentType::Center).add_page_num(PageNum::new());
    let base = Docx::new()
        .page_margin(PageMargin::new().top(1440).bottom(1440).left(1440).right(1440))
        .footer(Footer::new().add_paragraph(number))
        .default_size(22)
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri").east_asia("Microsoft YaHei"))
        .default_line_spacing(spacing(120, 280));
    HEADING_SIZES.into_iter().enumerate().fold(base, |docx, (index, size)| {
        let style = Style::new(format!("Heading{}", index + 1), StyleType::Paragraph);
        let style = style.name(format!("heading {}", index + 1)).size(size).bold().outline_lvl(index);
        docx.add_style(style.line_spacing(LineSpacing::new().before(320).after(120)))
    })
}

/// `line` is in 240ths of a line. Without a rule LibreOffice takes it for a fixed height, and crops figures to it.
pub(super) fn spacing(after: u32, line: i32) -> LineSpacing {
    LineSpacing::new().after(after).line(line).line_rule(LineSpacingType::Auto)
}

pub(super) fn monospace() -> RunFonts {
    RunFonts::new().ascii("Consolas").hi_ansi("Consolas")
}

/// Numbered from `first`, or with bullets.
pub(super) fn list(id: usize, depth: usize, first: Option<u64>) -> AbstractNumbering {
    let (format, label) =
        if first.is_some() { ("decimal", format!("%{}.", depth + 1)) } else { ("bullet", "•".into()) };
    let start = Start::new(first.unwrap_or(1) as usize);
    let level =
        Level::new(depth, start, NumberFormat::new(format), LevelText::new(label), LevelJc::new("left"));
    let hanging = Some(SpecialIndentType::Hanging(INDENT));
    AbstractNumbering::new(id).add_level(level.indent(Some(INDENT * (depth as i32 + 1)), hanging, None, None))
}

/// A column's share of the page follows `lengths`, the bytes of its longest cell.
pub(super) fn table(rows: Vec<TableRow>, lengths: &[usize]) -> Table {
    let shares: Vec<usize> = lengths.iter().map(|length| (*length).clamp(8, 40) + 4).collect();
    let grid = shares.iter().map(|share| TEXT_WIDTH * share / shares.iter().sum::<usize>()).collect();
    let table = Table::without_borders(rows).set_grid(grid).width(TEXT_WIDTH, WidthType::Dxa);
    let rules = [TableBorderPosition::Top, TableBorderPosition::Bottom, TableBorderPosition::InsideH];
    let table = table.margins(TableCellMargins::new().margin(60, 100, 60, 100));
    rules
        .into_iter()
        .fold(table, |table, rule| table.set_border(TableBorder::new(rule).color("BFBFBF").size(4)))
}
