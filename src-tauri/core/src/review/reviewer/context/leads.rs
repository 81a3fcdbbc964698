//! Finds the lines elsewhere that a change concerns, and scores them: the definitions of what it uses, and the
//! users of what it defines, alters or removes. A score only ranks; about 1 is what a reviewer would surely open.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Codebase, Interests, LONGEST_LINE, Selection,
    interests::{GONE, Interest},
    words::{self, Kind, declared, is_comment, module_name},
};

/// For one name. Files are searched nearest first.
const MOST_SITES: usize = 2_000;
const MOST_USES: usize = 60;
const MOST_DEFINITIONS: usize = 6;
pub(super) const LEAST_SCORE: f32 = 0.01;

#[derive(Clone, Copy)]
struct Site {
    file: u32,
    line: u32,
    defines: bool,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Comment,
    Import,
    /// A case of a `match` or a `switch`, which a new variant may be missing from.
    Case,
    Other,
}

impl Role {
    fn of(line: &str) -> Self {
        match line.trim_start() {
            line if is_comment(line) => Self::Comment,
            line if words::is_import(line) => Self::Import,
            line if line.starts_with("case ")
                || (line.starts_with(char::is_uppercase) && line.contains(" => ")) =>
            {
                Self::Case
            }
            _ => Self::Other,
        }
    }

    /// An import breaks only if its name is gone.
    fn weight(self, interest: &Interest) -> f32 {
        match self {
            Self::Comment => 0.3,
            Self::Import if interest.users < GONE => 0.1,
            Self::Case => 1.6,
            Self::Import | Self::Other => 1.0,
        }
    }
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
                    let (name, role) = *facts.get_or_insert_with(|| match source.kind {
                        Kind::Prose => (None, Role::Other),
                        _ => (declared(line), Role::of(line)),
                    });
                    let site = Site { file, line: number, defines: name == Some(word), role };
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
            (*site, interest.definition * closeness / rivals.powf(0.7))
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
                let role = site.role.weight(interest);
                found.push((*site, weight * role / (1.0 + 0.08 * earlier)));
                earlier += role.min(1.0);
            }
        }
        found.sort_by(|one, other| other.1.total_cmp(&one.1));
        found.truncate(MOST_USES);
        (0u8..)
            .zip(found)
            .map(|(rank, (site, score))| (site, score / (1.0 + 0.07 * f32::from(rank))))
            .collect()
    }
}
