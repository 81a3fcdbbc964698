//! Where a passage stands in its page: under which headings, and in a table with which columns.

use std::ops::Range;

use super::prose;

/// In bytes. A longer line that begins with `#` is text.
const LONGEST_HEADING: usize = 200;
/// In characters, for a path of headings or the head of a table.
const LONGEST_LABEL: usize = 300;

pub(super) struct Outline<'a> {
    /// Where each heading begins, with the headings down to it.
    headings: Vec<(usize, Vec<&'a str>)>,
    /// The rows of each table, with its head.
    tables: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Outline<'a> {
    pub fn of(markdown: &'a str) -> Self {
        let mut outline = Self { headings: Vec::new(), tables: Vec::new() };
        let (mut path, mut in_code, mut previous, mut end) = (Vec::<(usize, &str)>::new(), false, "", 0);
        for whole in markdown.split_inclusive('\n') {
            let (start, line) = (end, whole.trim());
            end += whole.len();
            in_code ^=
                line.starts_with("```") || line.starts_with("~~~") && !line.trim_matches('~').is_empty();
            let title = line.trim_start_matches('#');
            let level = line.len() - title.len();
            if !in_code && level > 0 && title.starts_with(' ') && line.len() < LONGEST_HEADING {
                path.retain(|(above, _)| *above < level);
                path.push((level, title.trim()));
                let indent = whole.len() - whole.trim_start().len();
                outline.headings.push((start + indent, path.iter().map(|(_, title)| *title).collect()));
            } else if previous.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
            {
                outline.tables.push((end..end, previous));
            } else if let Some((rows, _)) = outline.tables.last_mut().filter(|(rows, _)| rows.end == start) {
                rows.end = if line.contains('|') { end } else { start };
            }
            previous = line;
        }
        outline
    }

    pub fn has_heading_at(&self, offset: usize) -> bool {
        self.headings.binary_search_by_key(&offset, |(start, _)| *start).is_ok()
    }

    /// What a reader must know of the text at `offset` and cannot see in it. Empty for a page with no structure.
    pub fn place(&self, offset: usize) -> String {
        let above = self.headings[..self.headings.partition_point(|(start, _)| *start <= offset)].last();
        let table = self.tables[..self.tables.partition_point(|(rows, _)| rows.start <= offset)].last();
        let path = above.map(|(_, path)| path.join(" > "));
        let columns = table.filter(|(rows, _)| rows.contains(&offset)).map(|(_, head)| (*head).to_owned());
        let labels: Vec<String> =
            path.into_iter().chain(columns).map(|it| prose::clip(&it, LONGEST_LABEL)).collect();
        labels.join(" > ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_its_headings_and_columns() {
        let text = "Intro\n# 手册\n## Old\nfirst\n## New\n```sh\n# comment\nrun\n```\n\n| Pit | Depth |\n|---|--:|\n| Elm | 52 |\n| Ash | 37 |\n\nafter";
        let outline = Outline::of(text);
        for (words, place) in [
            ("Intro", ""),
            ("first", "手册 > Old"),
            ("run", "手册 > New"),
            ("| Pit", "手册 > New"),
            ("| Ash", "手册 > New > | Pit | Depth |"),
            ("after", "手册 > New"),
        ] {
            assert_eq!(outline.place(text.find(words).unwrap()), place, "{words}");
        }
    }
}
