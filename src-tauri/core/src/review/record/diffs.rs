//! The stored diffs. Each file's patch is a text, which every review that has the same patch shares.

use std::fmt::Write;

use rusqlite::{Connection, Row};

use super::{Json, ReviewId};
use crate::{
    Error, Result,
    review::diff::{FileDiff, Hunk, Line, LineKind},
    store::Tx,
};

/// Diffs are kept for this many reviews, and for those in the inbox.
const REVIEWS_KEPT: i64 = 300;
/// Past this the oldest diffs go, in the inbox or not. The newest always stays.
const BYTES_KEPT: i64 = 128 << 20;

pub(super) fn save(tx: &Tx, id: ReviewId, files: &[FileDiff]) -> Result<()> {
    let mut insert = tx.prepare_cached("INSERT INTO review_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?;
    for (position, FileDiff { path, old_path, status, binary, hunks }) in (0i64..).zip(files) {
        insert.execute((
            id.0,
            position,
            path,
            old_path,
            Json(status),
            binary,
            tx.keep_text(&patch_of(hunks))?,
        ))?;
    }
    let sql = "DELETE FROM review_files WHERE review_id <= ?1 AND review_id NOT IN
        (SELECT max(r.id) FROM review_inbox i CROSS JOIN reviews r ON r.subject = i.subject GROUP BY i.subject)";
    tx.execute(sql, [id.0 - REVIEWS_KEPT])?;
    keep_within(tx, id, BYTES_KEPT)
}

fn keep_within(tx: &Tx, newest: ReviewId, bytes: i64) -> Result<()> {
    let sql = "WITH patches AS (SELECT patch, max(review_id) AS last_use FROM review_files GROUP BY patch),
        totals AS (SELECT last_use, sum(octet_length(t.text)) OVER (ORDER BY last_use DESC) AS bytes
            FROM patches CROSS JOIN texts t ON t.id = patch)
        DELETE FROM review_files
        WHERE review_id != ?1 AND review_id <= (SELECT max(last_use) FROM totals WHERE bytes > ?2)";
    tx.execute(sql, (newest.0, bytes))?;
    Ok(())
}

pub(in crate::review) fn load(db: &Connection, id: ReviewId) -> Result<Vec<FileDiff>> {
    let sql = "SELECT f.path, f.old_path, f.status, f.binary, t.text FROM review_files f
        JOIN texts t ON t.id = f.patch WHERE f.review_id = ?1 ORDER BY f.position";
    let file = |row: &Row| {
        let (path, old_path, Json(status), binary, patch): (_, _, _, _, String) = row.try_into()?;
        let hunks = hunks_of(&patch).ok_or_else(|| Error::internal("a stored diff is damaged"))?;
        Ok(FileDiff { path, old_path, status, binary, hunks })
    };
    db.prepare_cached(sql)?.query_and_then([id.0], file)?.collect()
}

fn patch_of(hunks: &[Hunk]) -> String {
    let mut patch = String::new();
    for Hunk { old_start, new_start, heading, lines } in hunks {
        // Writing to a string cannot fail.
        let _ = writeln!(patch, "@@ -{old_start} +{new_start} @@ {heading}");
        lines.iter().for_each(|line| patch.extend([line.kind.marker(), &line.text, "\n"]));
    }
    patch
}

fn hunks_of(patch: &str) -> Option<Vec<Hunk>> {
    let (mut hunks, mut old, mut new) = (Vec::new(), 0u32.., 0u32..);
    for row in patch.split_terminator('\n') {
        if let Some(header) = row.strip_prefix("@@ -") {
            let (starts, heading) = header.split_once(" @@ ")?;
            let (old_start, new_start) = starts.split_once(" +")?;
            let (old_start, new_start) = (old_start.parse().ok()?, new_start.parse().ok()?);
            (old, new) = (old_start.., new_start..);
            hunks.push(Hunk { old_start, new_start, heading: heading.to_owned(), lines: Vec::new() });
            continue;
        }
        let (kind, old, new) = match row.bytes().next()? {
            b'+' => (LineKind::Added, None, new.next()),
            b'-' => (LineKind::Removed, old.next(), None),
            _ => (LineKind::Context, old.next(), new.next()),
        };
        hunks.last_mut()?.lines.push(Line { kind, old, new, text: row.get(1..)?.to_owned() });
    }
    Some(hunks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Clock,
        context::Context,
        review::{Reviews, RunOptions, Target},
        services::Services,
        store::Store,
    };

    fn adding(files: &[&str]) -> Target {
        let file = |name: &&str| {
            let lines: String = (0..1000).map(|n| format!("+line {n:04} of {name}\n")).collect();
            format!("--- /dev/null\n+++ b/{name}\n@@ -0,0 +1,1000 @@\n{lines}")
        };
        Target::Diff { text: files.iter().map(file).collect(), folder: None }
    }

    #[tokio::test]
    async fn a_patch_is_stored_once_within_a_limit_and_goes_with_its_last_review() {
        let (_folder, context) = Context::for_test(Clock::default(), &[]);
        let reviews = Reviews::new(context.clone(), Services::new(&context));
        let patches = async || {
            let sql = "SELECT coalesce(sum(octet_length(text)), 0) FROM texts";
            let bytes: i64 =
                context.store.read(move |db| Ok(db.query_row(sql, [], |row| row.get(0))?)).await.unwrap();
            // Each has 20,000 bytes of lines.
            assert!(bytes % 20_000 < 100, "{bytes}");
            bytes / 20_000
        };
        let mut ids = Vec::new();
        for files in [&["a.txt"][..], &["a.txt", "b.txt"], &["a.txt", "b.txt"], &["b.txt", "c.txt"]] {
            ids.push(reviews.run(adding(files), &RunOptions::default()).await.unwrap().summary.id);
        }
        assert_eq!(patches().await, 3);
        reviews.delete(ids[1]).await.unwrap();
        assert_eq!(reviews.diff(ids[2]).await.unwrap()[1].lines().last().unwrap().new, Some(1000));

        let newest = ids[3];
        for (limit, kept) in [(70_000, 3), (50_000, 2), (10, 2)] {
            context.store.write(move |tx| keep_within(tx, newest, limit)).await.unwrap();
            assert_eq!(patches().await, kept);
        }
        assert_eq!(reviews.diff(ids[2]).await.unwrap(), []);
        reviews.delete(newest).await.unwrap();
        assert_eq!(patches().await, 0);
    }

    #[test]
    fn the_diffs_that_release_0403b98_stored_read_the_same_after_the_migration() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("hermes.db");
        std::fs::write(&file, include_bytes!("../../../../../tests/fixtures/reviews-0403b98.db")).unwrap();
        let before: Vec<(i64, Json<Vec<FileDiff>>)> = {
            let db = Connection::open(&file).unwrap();
            let mut query = db.prepare("SELECT review_id, files FROM review_diffs").unwrap();
            query.query_map([], |row| row.try_into()).unwrap().map(|row| row.unwrap()).collect()
        };
        assert_eq!(before.len(), 4);
        let check = |db: &Connection| {
            for (id, Json(files)) in &before {
                assert_eq!(&load(db, ReviewId(*id))?, files);
            }
            let count = |table: &str| {
                db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, i64>(0))
            };
            assert!(count("texts")? < count("review_files")?);
            Ok(())
        };
        Store::open(folder.path()).unwrap().read_blocking(check).unwrap();
    }
}
