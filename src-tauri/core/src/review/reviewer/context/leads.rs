//! Finds the lines elsewhere that a change concerns, and scores them: the definitions of what it uses, and the
//! users of what it defines, alters or removes. A score only ranks; about 1 is what a reviewer would surely open.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Codebase, LONGEST_LINE, Selection,
    words::{self, Kind, declared, is_comment, is_compound, module_name},
};
use crate::review::{
    diff::{FileStatus, LineKind},
    reviewer::excerpt::Piece,
    source::ChangedFile,
};

/// For one name. Files are searched nearest first.
const MOST_SITES: usize = 2_000;
const MOST_USES: usize = 60;
const MOST_DEFINITIONS: usize = 3;
const LEAST_SCORE: f32 = 0.08;

/// How much each kind of place matters for one name.
#[derive(Clone, Copy, Default)]
struct Interest {
    /// The change defines, alters or removes it, so each user may break.
    users: f32,
    /// The change uses it.
    definition: f32,
    /// It stands on a changed line, like a field or a key. The rarer it is, the more another mention matters.
    mentions: f32,
}

/// What one piece of a diff makes worth looking for.
pub(in crate::review::reviewer) struct Interests {
    path: String,
    names: BTreeMap<String, Interest>,
    /// A file that has one of these names probably imports the changed file.
    links: Vec<String>,
}

impl Interests {
    pub fn of(piece: &Piece, file: &ChangedFile, codebase: &Codebase) -> Self {
        let (diff, own) = (&file.diff, codebase.file(&file.diff.path));
        let links = vec![module_name(&diff.path).to_owned()];
        let mut all = Self { path: diff.path.clone(), names: BTreeMap::new(), links };
        let gone = if diff.status == FileStatus::Removed { Some(&diff.path) } else { diff.old_path.as_ref() };
        if let Some(path) = gone {
            all.raise(module_name(path), Interest { users: 3.0, ..Interest::default() });
            all.links.push(module_name(path).to_owned());
        }

        // Only the start of a long deleted file is shown, and all of it is gone.
        let rows: Vec<(LineKind, u32, &str)> = match diff.status {
            FileStatus::Removed => diff.lines().map(|line| (line.kind, 0, line.text.as_str())).collect(),
            _ => piece.rows.iter().map(|row| (row.kind, row.at, row.text.as_str())).collect(),
        };
        let side = |kind: LineKind| -> HashSet<&str> {
            rows.iter().filter(|row| row.0 == kind).flat_map(|row| words::words(row.2)).collect()
        };
        let (removed, added) = (side(LineKind::Removed), side(LineKind::Added));
        let is_prose = Kind::of(&diff.path) == Kind::Prose;
        for &(kind, at, line) in &rows {
            let is_code = !is_prose && !is_comment(line);
            for word in words::words(line).filter(|word| is_code || is_compound(word)) {
                let (definition, mentions) = match kind {
                    LineKind::Removed if !added.contains(word) => (1.0, 2.0),
                    LineKind::Added if !removed.contains(word) => (1.5, 1.0),
                    LineKind::Added | LineKind::Removed => (1.2, 0.8),
                    LineKind::Context => (0.4, 0.3),
                };
                let weight = distinctness(line, word) * if is_code { 1.0 } else { 0.5 };
                let interest =
                    Interest { users: 0.0, definition: definition * weight, mentions: mentions * weight };
                all.raise(word, interest);
            }
            if kind == LineKind::Context || is_prose {
                continue;
            }
            if let Some(name) = declared(line) {
                let users = if kind == LineKind::Removed && !added.contains(name) { 3.0 } else { 2.0 };
                all.raise(name, Interest { users, ..Interest::default() });
            }
            if let Some(own) = own.filter(|_| !line.trim().is_empty()) {
                all.alter(codebase, own, at, kind == LineKind::Removed, if is_code { 2.0 } else { 0.5 });
            }
        }
        if let Some(own) = own {
            let types =
                codebase.outline(own).iter().filter(|it| !it.is_function && *it.lines.end() > it.head);
            all.links
                .extend(types.map(|it| it.name.clone()).filter(|name| name.starts_with(char::is_uppercase)));
        } else {
            // Without the file, a hunk's heading names its function.
            for name in diff.hunks.iter().filter_map(|hunk| declared(&hunk.heading)) {
                all.raise(name, Interest { users: 1.5, ..Interest::default() });
            }
        }
        for (word, interest) in
            all.names.clone().into_iter().filter(|(_, it)| it.mentions.max(it.users) >= 1.0)
        {
            for spelling in words::other_spellings(&word) {
                all.raise(
                    &spelling,
                    Interest { mentions: 0.6 * interest.mentions.max(interest.users), ..Interest::default() },
                );
            }
        }
        all
    }

    /// A change inside a definition may break its users; less so those of the class around it.
    fn alter(&mut self, codebase: &Codebase, file: usize, line: u32, is_removal: bool, mut users: f32) {
        // What was removed stood between this line and the one before it.
        let before = codebase.around(file, line.saturating_sub(1)).filter(|_| is_removal);
        let mut around: Vec<_> = codebase.around(file, line).chain(before).collect();
        around.sort_by_key(|definition| std::cmp::Reverse(definition.head));
        around.dedup_by_key(|definition| definition.head);
        for definition in around {
            let name = definition.name.as_str();
            // These are called by the name of their class.
            if name.starts_with("__") && name.ends_with("__") || matches!(name, "constructor" | "initialize")
            {
                continue;
            }
            self.raise(name, Interest { users, ..Interest::default() });
            users *= 0.4;
        }
    }

    fn raise(&mut self, name: &str, by: Interest) {
        if by.users > 0.0 || !words::is_reserved(name) {
            let now = self.names.entry(name.to_owned()).or_default();
            now.users = now.users.max(by.users);
            now.definition = now.definition.max(by.definition);
            now.mentions = now.mentions.max(by.mentions);
        }
    }
}

/// Low for a bare short word, which is most likely a local variable.
fn distinctness(line: &str, word: &str) -> f32 {
    let start = words::offset(line, word);
    let (before, after) = (&line[..start], &line[start + word.len()..]);
    let is_member = before.ends_with(['.', '>', ':', '@', '-', '"', '\'', '`']);
    let is_key = before.trim().is_empty() && after.starts_with([':', ',']);
    let is_named = is_compound(word) || word.starts_with(|c: char| c.is_uppercase() || c == '_');
    if is_member || is_key || is_named || after.starts_with(['(', '!']) { 1.0 } else { 0.25 }
}

#[derive(Clone, Copy)]
struct Site {
    file: u32,
    line: u32,
    defines: bool,
    is_comment: bool,
}

#[derive(Default)]
struct Sites {
    kept: Vec<Site>,
    total: usize,
}

/// Where each wanted name stands, from one pass over the repository.
pub(in crate::review::reviewer) struct Index<'a> {
    codebase: &'a Codebase,
    sites: HashMap<&'a str, Sites>,
}

pub(super) struct Lead {
    pub file: usize,
    pub line: u32,
    pub is_definition: bool,
    pub score: f32,
}

impl<'a> Index<'a> {
    pub fn new(codebase: &'a Codebase, interests: &'a [Vec<Interests>]) -> Self {
        let names = interests.iter().flatten().flat_map(|it| it.names.keys().chain(&it.links));
        let mut sites: HashMap<&str, Sites> = names.map(|name| (name.as_str(), Sites::default())).collect();
        for (file, source) in (0u32..).zip(&codebase.sources) {
            for (number, line) in
                (1u32..).zip(source.text.lines()).filter(|(_, line)| line.len() <= LONGEST_LINE)
            {
                let mut facts = None;
                for word in words::words(line) {
                    let Some(found) = sites.get_mut(word) else { continue };
                    if found.kept.last().is_some_and(|last| (last.file, last.line) == (file, number)) {
                        continue;
                    }
                    let (name, is_comment) = *facts.get_or_insert_with(|| match source.kind {
                        Kind::Prose => (None, false),
                        _ => (declared(line), is_comment(line)),
                    });
                    let site = Site { file, line: number, defines: name == Some(word), is_comment };
                    found.total += 1;
                    if found.kept.len() < MOST_SITES || (site.defines && found.kept.len() < 2 * MOST_SITES) {
                        found.kept.push(site);
                    }
                }
            }
        }
        Self { codebase, sites }
    }

    /// Best first. A line that has several of the names counts for each.
    pub(super) fn leads(&self, interests: &[Interests], selection: &Selection) -> Vec<Lead> {
        let mut scores: BTreeMap<(usize, u32, bool), f32> = BTreeMap::new();
        for interests in interests {
            let origin = Origin::new(self, interests);
            for (name, interest) in &interests.names {
                let Some(sites) = self.sites.get(name.as_str()) else { continue };
                let definitions = origin.definitions(sites, interest).into_iter().map(|lead| (lead, true));
                let uses = origin.uses(sites, interest, selection).into_iter().map(|lead| (lead, false));
                for ((site, score), is_definition) in definitions.chain(uses) {
                    let total = scores.entry((site.file as usize, site.line, is_definition)).or_default();
                    *total = total.max(score) + 0.5 * total.min(score);
                }
            }
        }
        let lead = |((file, line, is_definition), score)| Lead { file, line, is_definition, score };
        let mut leads: Vec<Lead> =
            scores.into_iter().map(lead).filter(|lead| lead.score >= LEAST_SCORE).collect();
        leads.sort_by(|one, other| other.score.total_cmp(&one.score));
        leads
    }
}

/// A changed file, from which others are near or far.
struct Origin<'a> {
    codebase: &'a Codebase,
    path: &'a str,
    own: Option<usize>,
    importers: HashSet<u32>,
    vocabulary: HashSet<&'a str>,
}

impl<'a> Origin<'a> {
    fn new(index: &'a Index, interests: &'a Interests) -> Self {
        let (codebase, path) = (index.codebase, interests.path.as_str());
        let own = codebase.file(path);
        let links = interests.links.iter().filter_map(|name| index.sites.get(name.as_str()));
        let importers = links.flat_map(|sites| &sites.kept).map(|site| site.file).collect();
        let vocabulary = own.into_iter().flat_map(|own| words::words(&codebase.sources[own].text)).collect();
        Self { codebase, path, own, importers, vocabulary }
    }

    /// How likely the same name there means the same thing.
    fn closeness(&self, site: &Site, is_definition: bool) -> f32 {
        if self.own == Some(site.file as usize) {
            return 1.0;
        }
        let other = &self.codebase.sources[site.file as usize];
        let (imports_us, is_imported) =
            (self.importers.contains(&site.file), self.vocabulary.contains(module_name(&other.path)));
        let folder = |path: &'a str| path.rsplit_once('/').map(|(folder, _)| folder);
        let is_linked = if is_definition { is_imported } else { imports_us };
        let relation = match () {
            () if is_linked => 1.0,
            () if imports_us || is_imported || folder(&other.path) == folder(self.path) => 0.6,
            () => 0.4,
        };
        let language =
            |path: &'a str| words::extension(path).chars().next().map(|c| if c == 't' { 'j' } else { c });
        relation
            * match other.kind {
                Kind::Code if language(&other.path) == language(self.path) => 1.0,
                Kind::Test if is_definition => 0.3,
                _ => 0.65,
            }
    }

    fn definitions(&self, sites: &Sites, interest: &Interest) -> Vec<(Site, f32)> {
        let defining = sites.kept.iter().filter(|site| site.defines && interest.definition > 0.0);
        let mut found: Vec<(Site, f32)> = defining.map(|site| (*site, self.closeness(site, true))).collect();
        found.sort_by(|one, other| other.1.total_cmp(&one.1));
        let score = |(site, closeness): &(Site, f32)| {
            // A name that is defined once can mean nothing else.
            let rivals = found.iter().filter(|rival| rival.1 >= *closeness).count() as f32;
            let closeness = if found.len() == 1 { closeness.max(0.8) } else { *closeness };
            (*site, interest.definition * closeness / rivals)
        };
        found.iter().take(MOST_DEFINITIONS).map(score).collect()
    }

    /// Each further use of a name, and each further one in a file, counts for less, so that many get their turn.
    fn uses(&self, sites: &Sites, interest: &Interest, selection: &Selection) -> Vec<(Site, f32)> {
        let mut found = Vec::new();
        for in_file in sites.kept.chunk_by(|one, other| one.file == other.file) {
            let (file, closeness) = (in_file[0].file as usize, self.closeness(&in_file[0], false));
            let count = if self.own == Some(file) { in_file.len() } else { sites.total } as f32;
            let is_sure = closeness >= 1.0;
            let users = interest.users / (1.0 + count / if is_sure { 400.0 } else { 60.0 });
            let weight = closeness * users.max(interest.mentions / (1.0 + count / 20.0));
            let unshown = in_file.iter().filter(|site| !selection.has(file, site.line));
            let mut earlier = 0.0;
            for site in unshown.filter(|_| weight >= LEAST_SCORE) {
                found
                    .push((*site, weight * if site.is_comment { 0.3 } else { 1.0 } / (1.0 + 0.15 * earlier)));
                earlier += if site.is_comment { 0.2 } else { 1.0 };
            }
        }
        found.sort_by(|one, other| other.1.total_cmp(&one.1));
        found.truncate(MOST_USES);
        (0u8..)
            .zip(found)
            .map(|(rank, (site, score))| (site, score / (1.0 + 0.1 * f32::from(rank))))
            .collect()
    }
}
