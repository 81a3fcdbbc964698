//! The passages of long files, kept so that a file is indexed only once.

use rusqlite::{Connection, params};

use super::all;
use crate::{Result, research::SourceId, store::Tx};

/// Another release may cut and hash otherwise.
const FORMAT: &str = env!("CARGO_PKG_VERSION");

pub(in crate::research) fn load(db: &Connection, source: SourceId) -> Result<Option<Vec<u8>>> {
    let sql = "SELECT passages FROM research_passages JOIN research_sources s USING (text_id)
               WHERE s.id = ?1 AND format = ?2";
    Ok(all(db, sql, params![source.0, FORMAT], |row| row.get(0))?.pop())
}

pub(in crate::research) fn save(tx: &Tx, source: SourceId, passages: &[u8]) -> Result<()> {
    let sql = "REPLACE INTO research_passages SELECT text_id, ?2, ?3 FROM research_sources WHERE id = ?1";
    Ok(tx.prepare_cached(sql)?.execute(params![source.0, FORMAT, passages]).map(drop)?)
}
