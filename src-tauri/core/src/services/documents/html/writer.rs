//! Writes HTML elements as Markdown blocks.

use dom_query::NodeRef;

use crate::services::documents::{
    blocks, one_line,
    table::{self, Cell},
};

/// A cell that says more than this, in a table with no header, holds the page and not a value.
const HEAVIEST_CELL: usize = 1000;

pub(super) fn markdown(node: &NodeRef) -> String {
    blocks_of(node).join("\n\n")
}

pub(super) fn name(node: &NodeRef) -> String {
    node.node_name().map(|name| name.to_string()).unwrap_or_default()
}

pub(super) fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote body caption center dd details div dl dt fieldset \
        figcaption figure footer form header hr legend li main nav ol p pre section summary table tbody td tfoot th \
        thead tr ul";
    heading_level(name).is_some() || BLOCKS.split(' ').any(|block| block == name)
}

pub(super) fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok()
}

fn blocks_of(node: &NodeRef) -> Vec<String> {
    let mut writer = Writer::default();
    writer.children(node);
    writer.end_paragraph();
    writer.blocks
}

fn line_of(node: &NodeRef) -> String {
    one_line(&blocks_of(node).join(" "))
}

#[derive(Default)]
struct Writer {
    blocks: Vec<String>,
    paragraph: String,
}

impl Writer {
    fn end_paragraph(&mut self) {
        let text = blocks::paragraph(&std::mem::take(&mut self.paragraph));
        self.blocks.extend((!text.is_empty()).then_some(text));
    }

    fn block(&mut self, text: String) {
        self.end_paragraph();
        self.blocks.extend((!text.trim().is_empty()).then_some(text));
    }

    fn text(&mut self, text: &str) {
        for c in text.chars().filter(|c| *c != '\u{200b}') {
            if !c.is_whitespace() {
                self.paragraph.push(c);
            } else if !self.paragraph.ends_with(' ') {
                self.paragraph.push(' ');
            }
        }
    }

    /// Puts `written` in place of `node`, with the spaces that were at its edges.
    fn inline(&mut self, node: &NodeRef, written: &str) {
        let text = node.text();
        let edge = |is_spaced| if is_spaced { " " } else { "" };
        let (before, after) = (text.starts_with(char::is_whitespace), text.ends_with(char::is_whitespace));
        self.text(&[edge(before), written, edge(after)].concat());
    }

    fn children(&mut self, node: &NodeRef) {
        node.children_it(false).for_each(|child| self.node(&child));
    }

    fn node(&mut self, node: &NodeRef) {
        if node.is_text() {
            return self.text(&node.text());
        }
        let name = shifted(node).map_or_else(|| name(node), String::from);
        match name.as_str() {
            "br" => self.paragraph.push('\n'),
            "pre" => self.block(code(node)),
            "ul" | "ol" => self.block(list(node, name == "ol")),
            "blockquote" => self.block(blocks::quotation(&blocks_of(node))),
            "table" if holds_data(node) => self.block(data_table(node)),
            "sup" if is_note_mark(node) => self.inline(node, &blocks::note_mark(&node.text())),
            "sup" => self.inline(node, &blocks::superscript(&line_of(node))),
            "sub" => self.inline(node, &blocks::subscript(&self.paragraph, &line_of(node))),
            "a" if points_within(node) => self.anchor(node),
            "math" => self.formula(node),
            "msup" => {
                let parts: Vec<String> = node.element_children().iter().map(line_of).collect();
                if let [base, power] = &parts[..] {
                    self.text(&(base.clone() + &blocks::superscript(power)))
                } else {
                    self.children(node)
                }
            }
            "mfrac" => {
                let parts: Vec<String> = node.element_children().iter().map(line_of).collect();
                self.text(&format!("({})", parts.join(")/(")));
            }
            "code" | "del" | "s" | "strike" if !has_descendant(node, is_block) => {
                let (text, mark) = (line_of(node), if name == "code" { "`" } else { "~~" });
                let mark = if text.is_empty() || text.contains(mark) { "" } else { mark };
                self.inline(node, &[mark, &text, mark].concat());
            }
            _ => match heading_level(&name) {
                Some(level) => self.block(blocks::heading(level, &line_of(node))),
                None if is_block(&name) => {
                    self.end_paragraph();
                    self.children(node);
                    self.end_paragraph();
                }
                None => self.children(node),
            },
        }
    }

    /// A link to a place on the same page: a heading's own sign, a note's mark, or ordinary words.
    fn anchor(&mut self, node: &NodeRef) {
        let text = node.text();
        let is_raised = has_descendant(node, |name| name == "sup");
        let follows_word = self.paragraph.ends_with(|c: char| c.is_alphanumeric() || c == '.')
            && !self.paragraph.ends_with(blocks::is_wide);
        if text.trim().trim_matches(['[', ']']).parse::<u16>().is_ok() && (is_raised || follows_word) {
            self.inline(node, &blocks::note_mark(&text));
        } else if !["¶", "§", "#", "🔗", "↩", "↩\u{fe0e}"].contains(&text.trim()) {
            self.children(node);
        }
    }

    fn formula(&mut self, node: &NodeRef) {
        let written = node.descendants_it().find(|inner| inner.has_name("annotation")).map(|tex| tex.text());
        match written.or_else(|| node.attr("alttext")) {
            Some(tex) => self.text(&format!("${}$", tex.trim())),
            None => self.children(node),
        }
    }
}

/// The element that a `span` stands for, where its style raises or lowers it.
fn shifted(node: &NodeRef) -> Option<&'static str> {
    let style = node.attr("style").filter(|_| node.has_name("span"))?.to_lowercase().replace(' ', "");
    let shifts = [("vertical-align:super", "sup"), ("vertical-align:sub", "sub")];
    shifts.into_iter().find(|(rule, _)| style.contains(rule)).map(|(_, name)| name)
}

fn has_descendant(node: &NodeRef, is_wanted: impl Fn(&str) -> bool) -> bool {
    node.descendants_it().any(|inner| inner.node_name().is_some_and(|name| is_wanted(&name)))
}

fn points_within(link: &NodeRef) -> bool {
    link.attr("href").is_some_and(|address| address.contains('#'))
}

fn is_note_mark(raised: &NodeRef) -> bool {
    raised.descendants_it().any(|inner| inner.has_attr("href"))
        && raised.text().contains(char::is_alphanumeric)
}

fn code(node: &NodeRef) -> String {
    let mut text = String::new();
    for inner in node.descendants_it() {
        if inner.is_text() {
            text += &inner.text();
        } else if inner.has_name("br") || (is_block(&name(&inner)) && !text.ends_with('\n')) {
            text.push('\n');
        }
    }
    let classes: Vec<_> =
        [Some(*node), node.first_element_child()].iter().flatten().filter_map(NodeRef::class).collect();
    let language = classes
        .iter()
        .flat_map(|class| class.split_whitespace())
        .find_map(|class| class.strip_prefix("language-"));
    if text.trim().is_empty() { String::new() } else { blocks::code(language.unwrap_or_default(), &text) }
}

fn number(node: &NodeRef, attribute: &str) -> Option<usize> {
    node.attr(attribute)?.trim().parse::<u32>().ok().map(|number| number as usize)
}

fn list(node: &NodeRef, is_ordered: bool) -> String {
    let (mut items, mut next) = (Vec::new(), number(node, "start").unwrap_or(1));
    for child in node.children_it(false) {
        let mut writer = Writer::default();
        writer.node(&child);
        writer.end_paragraph();
        let mut mark = if child.has_name("li") { "-" } else { " " }.to_owned();
        if is_ordered && child.has_name("li") {
            let own = number(&child, "value").unwrap_or(next);
            (mark, next) = (blocks::ordinal(&node.attr_or("type", "1"), own) + ".", own + 1);
        }
        if !writer.blocks.is_empty() {
            items.push(blocks::item(&mark, &writer.blocks));
        }
    }
    items.join("\n")
}

fn rows<'a>(table: &NodeRef<'a>) -> Vec<Vec<NodeRef<'a>>> {
    let cells = |row: NodeRef<'a>| {
        row.children_it(false).filter(|cell| cell.has_name("td") || cell.has_name("th")).collect()
    };
    table.descendants_it().filter(|row| row.has_name("tr")).map(cells).collect()
}

/// Older pages use tables to place things.
pub(super) fn holds_data(table: &NodeRef) -> bool {
    if table.attr("role").is_some_and(|role| &*role == "presentation")
        || has_descendant(table, |name| name == "table")
    {
        return false;
    }
    let rows = rows(table);
    let is_page = |cell: &NodeRef| {
        blocks::weight(&cell.text()) > HEAVIEST_CELL
            || has_descendant(cell, |name| matches!(name, "pre" | "h1" | "h2" | "h3"))
    };
    let mut cells = rows.iter().flatten();
    rows.iter().any(|row| row.len() > 1)
        && (cells.clone().any(|cell| cell.has_name("th")) || !cells.any(is_page))
}

fn data_table(node: &NodeRef) -> String {
    let rows = rows(node);
    let names_columns = |row: &&Vec<NodeRef>| {
        let in_head =
            row.first().is_some_and(|cell| cell.ancestors_it(Some(2)).any(|above| above.has_name("thead")));
        let is_name = |cell: &NodeRef| cell.has_name("th") || cell.text().trim().is_empty();
        in_head || (row.iter().all(is_name) && row.last().is_some_and(|cell| cell.has_name("th")))
    };
    let header_rows = rows.iter().take_while(names_columns).count();
    // A table of features may answer with a picture of a tick.
    let pictured = |cell: &NodeRef| {
        let described = cell.descendants_it().find_map(|inner| inner.attr("alt"));
        one_line(&described.unwrap_or_default())
    };
    let cell = |cell: &NodeRef| Cell {
        text: Some(line_of(cell)).filter(|text| !text.is_empty()).unwrap_or_else(|| pictured(cell)),
        columns: number(cell, "colspan").unwrap_or(1),
        rows: number(cell, "rowspan").unwrap_or(1),
    };
    let table =
        table::with_spans(rows.iter().map(|row| row.iter().map(cell).collect()).collect(), header_rows);
    let captions =
        node.children_it(false).filter(|child| child.has_name("caption")).map(|caption| line_of(&caption));
    captions.chain([table]).collect::<Vec<_>>().join("\n\n")
}
