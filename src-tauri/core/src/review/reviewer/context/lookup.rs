//! Answers the model's request for a path, a name or a text, from the files in memory and from nowhere else.

use super::{
    Allowance, Codebase, LONGEST_LINE, Selection,
    leads::Lead,
    selection::Reach,
    words::{self, Kind, declared, is_letter},
};
use crate::{review::rules, services::openai::clip_to_tokens};

const MOST_MATCHES: usize = 40;
/// Lines shown above the one that was asked for.
const LEAD_IN: u32 = 25;

impl Codebase {
    /// `request` is `PATH`, `PATH:LINE`, `PATH#NAME`, a folder, a name or any text. The answer is masked.
    pub fn look_up(&self, request: &str, tokens: usize) -> String {
        let request = request.trim().trim_matches(['`', '"', '\'']);
        let mut selection = Selection::new(self, Allowance { chars: 4 * tokens, tokens }, &[], &[]);
        let (path, place) = request.split_once(['#', ':']).unwrap_or((request, ""));
        let file = self.find(path).filter(|file| path.contains(['.', '/']) || self.path(*file) == path);
        let digits = place.trim_start_matches('L').split(|c: char| !c.is_ascii_digit()).next();
        let mut note = String::new();
        match (file, digits.and_then(|digits| digits.parse::<u32>().ok())) {
            (Some(file), None) if self.search(place, Some(file), &mut selection, &mut note) => {}
            (Some(file), line) => {
                let last = self.sources[file].last_line();
                let mut lines = line.unwrap_or(1).min(last).saturating_sub(LEAD_IN).max(1)..=last;
                if let Some(next) = lines.find(|line| !selection.take(file, *line..=*line, 0)) {
                    note = format!("It goes on at line {next} of {last}.\n");
                }
            }
            (None, _) if self.search(request, None, &mut selection, &mut note) => {}
            (None, _) => note = self.listing(request, tokens),
        }
        let found: String = selection.chosen.iter().map(|(file, lines)| self.render(*file, lines)).collect();
        format!("\nYou asked for: {request}\n{found}{note}")
    }

    /// The text as it is, or else the last name in it, as of `Order::total()`. Gives whether any line has it.
    fn search(
        &self,
        text: &str,
        within: Option<usize>,
        selection: &mut Selection,
        note: &mut String,
    ) -> bool {
        let text = text.trim().trim_end_matches("()");
        let is_qualified = !text.contains([' ', '/']) && !rules::is_source(text);
        let last_name = words::words(text).last().filter(|name| is_qualified && *name != text);
        let mut leads = self.matches(text, within);
        if let Some(name) = last_name {
            // A method's definition does not repeat the name of its class.
            let is_only_try = leads.is_empty();
            leads.extend(
                self.matches(name, within).into_iter().filter(|lead| is_only_try || lead.is_definition),
            );
        }
        leads.sort_by(|one, other| other.score.total_cmp(&one.score));
        for lead in leads.iter().filter(|lead| lead.is_definition) {
            selection.follow(lead, Reach::Far);
        }
        for reach in [Reach::Near, Reach::Middle] {
            for lead in leads.iter().take(MOST_MATCHES) {
                selection.follow(lead, reach);
            }
        }
        if leads.len() >= MOST_MATCHES || leads.iter().any(|lead| !selection.has(lead.file, lead.line)) {
            *note = "More lines may have it.\n".to_owned();
        }
        !leads.is_empty()
    }

    fn matches(&self, text: &str, within: Option<usize>) -> Vec<Lead> {
        let is_name = text.chars().all(is_letter);
        let files = (0..self.sources.len())
            .filter(|file| !text.is_empty() && within.is_none_or(|only| only == *file));
        let mut leads = Vec::new();
        for file in files.filter(|file| self.sources[*file].text.contains(text)) {
            let source = &self.sources[file];
            let defines = |line: &str| {
                source.kind != Kind::Prose && line.contains(text) && declared(line) == Some(text)
            };
            if leads.len() >= MOST_MATCHES && !source.text.lines().any(defines) {
                continue;
            }
            let has_it = |line: &str| {
                line.len() <= LONGEST_LINE
                    && line.contains(text)
                    && (!is_name || text.len() == 1 || words::words(line).any(|word| word == text))
            };
            // A search of unmasked text would tell the model a secret, letter by letter.
            for (line, found) in (1u32..).zip(self.text(file).lines()).filter(|(_, line)| has_it(line)) {
                let is_definition = defines(found);
                let score = if is_definition { 2.0 } else { 1.0 };
                leads.push(Lead { file, line, is_definition, score });
            }
        }
        leads
    }

    fn listing(&self, folder: &str, tokens: usize) -> String {
        let folder = format!("{}/", folder.trim_end_matches('/'));
        let paths =
            self.sources.iter().map(|source| source.path.as_str()).filter(|path| path.starts_with(&folder));
        match paths.flat_map(|path| [path, "\n"]).collect::<String>() {
            none if none.is_empty() => "Nothing has this in the files that you may see.\n".to_owned(),
            list => clip_to_tokens(&list, tokens).to_owned(),
        }
    }
}
