//! `SECRET_LEAK`: keys, passwords and private keys in any text file, comments included.

use std::ops::Range;

use super::{
    Hit, Rule, among, gitleaks, harmless::is_harmless, has_word, secret_formats, secret_names,
    syntax::Syntax, test_missing::is_test,
};
use crate::review::diff::FileDiff;

const OTHER_CODE: &str = "c cc cpp h hpp scala swift dart lua vue svelte groovy pyi";
const PRIVATE_KEY: &str = "PRIVATE KEY";
/// How many arguments may stand above a password in a wrapped call.
const WRAPPED_ARGUMENTS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// In this provider's format.
    Key(&'static str),
    /// Given to a name like `password`, or part of an address.
    Named,
    /// The password of a service on the developer's own machine.
    Local,
    /// A line of a private key.
    KeyMaterial,
}

#[derive(Debug)]
pub(super) struct Secret {
    /// The index of the line.
    pub line: usize,
    pub at: Range<usize>,
    pub kind: Kind,
}

pub(super) fn check(file: &FileDiff) -> Vec<Hit> {
    let (numbers, lines): (Vec<u32>, Vec<&str>) =
        file.lines().filter_map(|line| Some((line.new?, line.text.as_str()))).unzip();
    // Tests and examples are full of made-up passwords; a provider's key is a leak wherever it is.
    let is_sample = is_test(&file.path) || has_word(&file.path, "example examples sample samples locales");
    let is_prose = [".md", ".rst", ".adoc"].iter().any(|ending| file.path.ends_with(ending));
    let mut hits: Vec<Hit> = Vec::new();
    for secret in find(&file.path, &lines) {
        let number = numbers[secret.line];
        let mut first = number;
        let (before, value) =
            (&lines[secret.line][..secret.at.start], &lines[secret.line][secret.at.clone()]);
        let (wording, doubtful, provider) = match secret.kind {
            Kind::Key(provider @ ("JWT" | "Bearer")) => ("secret_key", is_sample || is_prose, provider),
            Kind::Key(provider) => ("secret_key", false, provider),
            Kind::Named | Kind::Local
                if is_sample || is_harmless(&file.path, &lines, secret.line, before, value) =>
            {
                continue;
            }
            Kind::Named | Kind::Local => ("secret_named", is_prose || secret.kind == Kind::Local, ""),
            Kind::KeyMaterial => {
                let continued =
                    |hit: &&mut Hit| hit.wording == "secret_private_key" && number - hit.lines.end() <= 1;
                if let Some(hit) = hits.last_mut().filter(|hit| *hit.lines.end() <= number).filter(continued)
                {
                    hit.lines = hit.line..=number;
                    continue;
                }
                let header = (secret.line.saturating_sub(4)..=secret.line)
                    .rfind(|at| lines[*at].contains(PRIVATE_KEY));
                first = header.map_or(number, |at| numbers[at].min(number));
                ("secret_private_key", is_sample, "")
            }
        };
        let params = vec![("provider", provider.to_owned())];
        hits.push(Hit {
            rule: Rule::SecretLeak,
            doubtful,
            line: first,
            lines: first..=number,
            wording,
            params,
        });
    }
    hits
}

pub(super) fn is_code(path: &str) -> bool {
    Syntax::of(path).is_some()
        || path.rsplit_once('.').is_some_and(|(_, extension)| among(OTHER_CODE, extension))
}

/// Every secret in consecutive lines of the file at `path`, in order and without overlaps.
pub(super) fn find(path: &str, lines: &[&str]) -> Vec<Secret> {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_code = is_code(path);
    let mut secrets = Vec::new();
    // A hunk may start in the middle of a key.
    let first_marker = lines.iter().find(|line| line.contains("-----BEGIN") || line.contains("-----END"));
    let mut in_key =
        first_marker.map_or(extension == "key", |line| line.contains(PRIVATE_KEY) && !line.contains("BEGIN"));
    let mut key_has_begun = false;
    for (index, line) in lines.iter().enumerate() {
        let mut found: Vec<(Range<usize>, Kind)> = Vec::new();
        let opened = line.find("-----BEGIN").filter(|_| line.contains(PRIVATE_KEY));
        if in_key || opened.is_some() {
            let material = key_material(line, opened, key_has_begun);
            let is_header = opened.is_some() || line.trim().is_empty() || line.contains(": ");
            key_has_begun = !material.is_empty();
            in_key = (key_has_begun || is_header) && !line.contains("-----END");
            found.extend(material.into_iter().map(|at| (at, Kind::KeyMaterial)));
        }
        found.extend(secret_formats::keys(line).into_iter().map(|(provider, at)| (at, Kind::Key(provider))));
        let is_new =
            |at: &Range<usize>| found.iter().all(|(known, _)| known.end <= at.start || at.end <= known.start);
        let listed: Vec<_> = gitleaks::keys(line).into_iter().filter(|(at, _)| is_new(at)).collect();
        found.extend(listed);
        let addresses = secret_formats::address_passwords(line).into_iter();
        found.extend(addresses.map(|(at, local)| (at, if local { Kind::Local } else { Kind::Named })));
        let named = named_values(index.checked_sub(1).map_or("", |above| lines[above]), line, is_code);
        let passed = passed_values(&lines[..index], line);
        found.extend(named.into_iter().chain(passed).map(|at| (at, Kind::Named)));

        found.sort_by_key(|(at, _)| at.start);
        found.dedup_by(|(later, kind), (earlier, earlier_kind)| {
            let overlaps = later.start < earlier.end;
            if overlaps && matches!(kind, Kind::Key(_)) && *earlier_kind == Kind::Named {
                (earlier.start, *earlier_kind) = (later.start, *kind);
            }
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        secrets.extend(found.into_iter().map(|(at, kind)| Secret { line: index, at, kind }));
    }
    secrets
}

/// A formatter puts a long value on the line below its name.
fn named_values(above: &str, line: &str, is_code: bool) -> Vec<Range<usize>> {
    let above = above.trim_end().trim_end_matches('(');
    let is_wrapped = above.trim_end().ends_with(['=', ':']) && line.trim_start().starts_with(['"', '\'']);
    if !(is_wrapped || line.trim_start().starts_with('.')) {
        return secret_names::values(line, is_code);
    }
    after(above, secret_names::values(&[above, line].concat(), is_code))
}

/// A formatter puts each argument of a long call on a line of its own.
fn passed_values(above: &[&str], line: &str) -> Vec<Range<usize>> {
    let arguments = above.iter().rev().take(WRAPPED_ARGUMENTS).take_while(|it| it.trim_end().ends_with(','));
    let opening = above.len().checked_sub(arguments.count() + 1);
    let Some(opening) = opening.filter(|at| above[*at].trim_end().ends_with('(')) else {
        return secret_names::arguments(line);
    };
    let start = above[opening..].concat();
    let wrapped = after(&start, secret_names::arguments(&[&start, line].concat()));
    [wrapped, secret_names::arguments(line)].concat()
}

/// The places that lie after `start`, counted from its end.
fn after(start: &str, places: Vec<Range<usize>>) -> Vec<Range<usize>> {
    places.iter().filter_map(|at| Some(at.start.checked_sub(start.len())?..at.end - start.len())).collect()
}

/// The base64 in a line of a PEM block. Only its last line may be short.
fn key_material(line: &str, opened: Option<usize>, mut has_begun: bool) -> Vec<Range<usize>> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let mut start = opened.unwrap_or(0);
    let end = line[start..].find("-----END").map_or(line.len(), |offset| start + offset);
    let mut material = Vec::new();
    for piece in line[start..end].split_inclusive(|c| !is_base64(c)) {
        let run = piece.trim_end_matches(|c| !is_base64(c));
        let escape = usize::from(line[..start].ends_with('\\')).min(run.len());
        if secret_formats::is_random(run, 32) || (has_begun && run.len() >= 4 + escape) {
            material.push(start + escape..start + run.len());
            has_begun = true;
        }
        start += piece.len();
    }
    material
}
