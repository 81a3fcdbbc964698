//! Gives each leaked secret a fingerprint of its own, although two on the same line look alike once masked.
//!
//! Fingerprints are posted, so none is made from a value. This computer ties each to its secret by a short salted
//! hash. One that was made elsewhere is taken over only on proof that it was made for the same secret.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::{Duration, UNIX_EPOCH},
};

use rusqlite::Connection;

use super::{
    dedupe::{PriorFindings, nth},
    locate::squeeze,
};
use crate::{
    Moment, Result,
    review::{
        Problem, ReviewKind, Reviews,
        finding::digest,
        record::write::Heading,
        rules::{KnownSecrets, MAX_QUOTE_CHARS},
        source::Tree,
    },
};

/// In hexadecimal digits.
const TAG_LENGTH: usize = 8;
/// Naming takes the square of this in time. Far fewer are kept for a file, so no finding is lost by it.
const MOST_ALIKE: usize = 1000;

pub(super) struct Leak {
    pub problem: Problem,
    /// The lines that hold the secret, unmasked and without white space.
    pub lines: Vec<String>,
}

/// What the database knows of the fingerprints in one scope.
struct Records {
    by_tag: HashMap<String, String>,
    tied: HashSet<String>,
    /// The subject in which each was first decided or posted.
    decided_in: HashMap<String, String>,
    /// The head and time of this subject's first review with each.
    first_seen: HashMap<String, (Option<String>, Moment)>,
}

impl Records {
    fn read(db: &Connection, Heading { scope, subject, .. }: &Heading) -> Result<Self> {
        let pairs = |sql: &str| -> Result<HashMap<String, String>> {
            Ok(db.prepare_cached(sql)?.query_map([scope], |row| row.try_into())?.collect::<Result<_, _>>()?)
        };
        // A teammate may have dismissed another secret, which another machine posted under the same fingerprint.
        let by_tag = pairs(
            "SELECT s.tag, s.fingerprint FROM review_secrets s LEFT JOIN review_verdicts v USING (scope, fingerprint)
            WHERE s.scope = ?1 AND (v.teammate IS NULL OR s.subject = v.subject)",
        )?;
        let sql = "SELECT f.fingerprint, r.head, min(r.created_at) FROM reviews r
            JOIN review_findings f ON f.review_id = r.id WHERE r.subject = ?1 GROUP BY f.fingerprint";
        let mut query = db.prepare_cached(sql)?;
        let first_seen = query.query_map([subject], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
        Ok(Self {
            tied: by_tag.values().cloned().collect(),
            by_tag,
            decided_in: pairs("SELECT fingerprint, subject FROM review_verdicts WHERE scope = ?1")?,
            first_seen: first_seen.collect::<Result<_, _>>()?,
        })
    }
}

struct Naming<'a> {
    records: Records,
    heading: &'a Heading,
    tree: &'a Tree,
    secrets: &'a KnownSecrets,
    prior: &'a PriorFindings,
    /// By path and commit: each line unmasked and masked, without white space.
    old_files: HashMap<(String, String), (Vec<String>, Vec<String>)>,
}

impl Reviews {
    pub(super) async fn name_leaks(
        &self,
        leaks: Vec<Leak>,
        heading: &Heading,
        tree: &Tree,
        secrets: &KnownSecrets,
        prior: &PriorFindings,
    ) -> Result<Vec<Problem>> {
        if leaks.is_empty() {
            return Ok(Vec::new());
        }
        let about = heading.clone();
        let records = self.read(move |db, _| Records::read(db, &about)).await?;
        let mut naming = Naming { records, heading, tree, secrets, prior, old_files: HashMap::new() };
        let mut groups: BTreeMap<(String, String), Vec<Leak>> = BTreeMap::new();
        for leak in leaks {
            groups.entry((leak.problem.path.clone(), squeeze(&leak.problem.code))).or_default().push(leak);
        }
        let (mut problems, mut ties) = (Vec::new(), Vec::new());
        for alike in groups.values() {
            for (index, Leak { problem, .. }) in alike.iter().enumerate().take(MOST_ALIKE) {
                let fingerprint = naming.name(alike, index).await;
                naming.records.tied.insert(fingerprint.clone());
                ties.push((naming.tag(&problem.path, alike, index), fingerprint.clone()));
                problems.push(Problem { fingerprint, ..problem.clone() });
            }
        }
        let Heading { scope, subject, .. } = heading.clone();
        let save = self.context.store.write(move |tx| {
            let sql =
                "REPLACE INTO review_secrets (scope, subject, tag, fingerprint) VALUES (?1, ?2, ?3, ?4)";
            let mut insert = tx.prepare_cached(sql)?;
            ties.iter()
                .try_for_each(|(tag, name)| Ok(insert.execute((&scope, &subject, tag, name)).map(drop)?))
        });
        save.await?;
        Ok(problems)
    }
}

impl Naming<'_> {
    /// The fingerprint of `alike[index]`. The leaks in `alike` are in one file, and read the same when masked.
    async fn name(&mut self, alike: &[Leak], index: usize) -> String {
        let (problem, prior, heading) = (&alike[index].problem, self.prior, self.heading);
        let tied = |path: &String| self.records.by_tag.get(&self.tag(path, alike, index)).cloned();
        if let Some(name) = prior.paths_of(&problem.path).find_map(tied) {
            return name;
        }
        let plain = |path: &str| nth(digest(&[path, &problem.rule, &squeeze(&problem.code)]), index);
        let successor =
            |path: &str, head: &str, count: usize| digest(&[&plain(path), head, &count.to_string()]);
        let heads: HashSet<&String> = prior.reported_at.values().collect();
        for path in prior.paths_of(&problem.path) {
            let names: Vec<String> =
                heads.iter().map(|head| successor(path, head, 0)).chain([plain(path)]).collect();
            for name in names {
                if !self.records.tied.contains(&name) && self.was_made_for(&name, path, alike, index).await {
                    return name;
                }
            }
        }
        let (mut name, mut count) = (plain(&problem.path), 0);
        while self.records.tied.contains(&name)
            || self.records.decided_in.contains_key(&name)
            || prior.known.contains(&name)
        {
            name = successor(&problem.path, heading.head.as_deref().unwrap_or_default(), count);
            count += 1;
        }
        name
    }

    fn tag(&self, path: &str, alike: &[Leak], index: usize) -> String {
        let lines = &alike[index].lines;
        let copy = alike[..index].iter().filter(|other| other.lines == *lines).count();
        digest(&[&self.heading.scope.to_lowercase(), path, &lines.join("\n"), &copy.to_string()])
            [..TAG_LENGTH]
            .to_owned()
    }

    /// Whether the code that `name` was first given to held this very secret.
    async fn was_made_for(&mut self, name: &str, path: &str, alike: &[Leak], index: usize) -> bool {
        let Heading { kind, subject, head, .. } = self.heading;
        if self.records.decided_in.get(name).is_some_and(|other| !other.eq_ignore_ascii_case(subject)) {
            return false;
        }
        let seen = self.records.first_seen.get(name).cloned();
        match (kind, self.tree, seen) {
            // A diff's subject is the hash of all its text.
            (ReviewKind::Diff, _, seen) => seen.is_some(),
            (_, Tree::Checkout { root, .. }, Some((_, at))) => {
                let modified = root.join(path).metadata().and_then(|file| file.modified());
                modified
                    .is_ok_and(|modified| modified <= UNIX_EPOCH + Duration::from_millis(at.0.max(0) as u64))
            }
            (_, _, seen) => {
                match self.prior.reported_at.get(name).cloned().or(seen.and_then(|(head, _)| head)) {
                    Some(then) => {
                        head.as_ref() == Some(&then) || self.stood_at(path, then, alike, index).await
                    }
                    None => false,
                }
            }
        }
    }

    /// Whether the lines that look like this leak's were, at `commit`, the first of `alike` and included it.
    async fn stood_at(&mut self, path: &str, commit: String, alike: &[Leak], index: usize) -> bool {
        let key = (path.to_owned(), commit);
        if !self.old_files.contains_key(&key) {
            // Without the file there is no proof, and the secret is reported as new.
            let text = self.tree.file_at(path, &key.1).await.unwrap_or_default();
            let quoted = |line: &str| squeeze(&line.chars().take(MAX_QUOTE_CHARS).collect::<String>());
            let masked = self.secrets.mask_file(path, &text).lines().map(quoted).collect();
            self.old_files.insert(key.clone(), (text.lines().map(squeeze).collect(), masked));
        }
        let ((raw, masked), code) = (&self.old_files[&key], squeeze(&alike[index].problem.code));
        let places: Vec<usize> = (0..masked.len().min(raw.len())).filter(|at| masked[*at] == code).collect();
        (index + 1..=alike.len()).contains(&places.len())
            && places.iter().zip(alike).all(|(at, leak)| raw[*at..].starts_with(&leak.lines))
    }
}
