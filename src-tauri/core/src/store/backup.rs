//! Copies of the database: on request, daily, and before a migration. Daily ones thin out with age.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use jiff::{Timestamp, ZonedDateTime, civil::Date};
use rusqlite::{Connection, OpenFlags};
use serde::Serialize;
use ts_rs::TS;

use super::{Store, StoreFault, Unfinished, open};
use crate::{Error, Moment, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum BackupKind {
    Daily,
    BeforeMigration,
    /// The database that a restore replaced.
    Replaced,
}

impl BackupKind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Daily => "daily-",
            Self::BeforeMigration => "before-migration-",
            Self::Replaced => "replaced-",
        }
    }

    /// A name in the backup folder that no file has yet.
    pub(super) fn unused_path(self, folder: &Path) -> PathBuf {
        let stamp = ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S");
        let mut path = backups_in(folder).join(format!("{}{stamp}.db", self.prefix()));
        for count in 2.. {
            if !path.exists() {
                break;
            }
            path.set_file_name(format!("{}{stamp}-{count}.db", self.prefix()));
        }
        path
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export)]
pub struct Backup {
    pub path: PathBuf,
    pub kind: BackupKind,
    pub made: Moment,
    pub bytes: u64,
}

pub(super) fn backups_in(folder: &Path) -> PathBuf {
    folder.join("backups")
}

/// The backups kept in the data folder, newest first. Works without opening the database. A file that
/// cannot be looked at is left out, so that it is neither offered nor thinned.
pub(crate) fn list(folder: &Path) -> Vec<Backup> {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".db"))?;
        let kinds = [BackupKind::Daily, BackupKind::BeforeMigration, BackupKind::Replaced];
        let kind = kinds.into_iter().find(|kind| name.starts_with(kind.prefix()))?;
        let metadata = entry.metadata().ok()?;
        let made = Timestamp::try_from(metadata.modified().ok()?).ok()?.into();
        Some(Backup { path: entry.path(), kind, made, bytes: metadata.len() })
    };
    let mut backups: Vec<Backup> =
        fs::read_dir(backups_in(folder)).into_iter().flatten().flatten().filter_map(describe).collect();
    backups.sort_by(|a, b| (b.made, &b.path).cmp(&(a.made, &a.path)));
    backups
}

/// Writes a checked, self-contained copy of `source`. `target` appears whole or not at all.
pub(super) fn copy(source: &Connection, target: &Path) -> Result<()> {
    let failed = |cause: std::io::Error| Error::writing(target, &cause);
    let parent = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(parent).map_err(failed)?;
    let draft = Unfinished::inside(parent).map_err(failed)?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(draft.path()).map_err(failed)?;
    fill(source, &draft.path()).map_err(|error| match error.fault() {
        Some(StoreFault::DiskFull) => failed(std::io::ErrorKind::StorageFull.into()),
        _ => error,
    })?;
    file.sync_all().map_err(failed)?;
    drop(file);
    fs::rename(draft.path(), target).map_err(failed)
}

pub(super) fn copy_pages(source: &Connection, target: &mut Connection) -> Result<()> {
    match rusqlite::backup::Backup::new(source, target)?.step(-1)? {
        rusqlite::backup::StepResult::Done => Ok(()),
        _ => Err(StoreFault::Busy.into()),
    }
}

fn fill(source: &Connection, file: &Path) -> Result<()> {
    let mut copy = Connection::open(file)?;
    copy_pages(source, &mut copy)?;
    // Leases name processes of this computer and moment.
    copy.execute_batch("PRAGMA journal_mode = DELETE; DELETE FROM leases")?;
    match copy.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => copy.close().map_err(|(_, cause)| cause)?,
        cause => return Err(StoreFault::Damaged { cause }.into()),
    }
    Ok(())
}

/// Opens a file as a database of ours, without changing it.
pub(super) fn open_copy(file: &Path) -> Result<Connection> {
    fs::File::open(file).map_err(|cause| Error::reading(file, &cause))?;
    let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match open::schema_version(&connection)? {
        0 => Err(StoreFault::Foreign.into()),
        _ => Ok(connection),
    }
}

impl Store {
    /// Writes a backup to `target`, which may replace an earlier backup and no other file.
    pub(crate) async fn back_up(&self, target: PathBuf) -> Result<()> {
        let folder = self.folder().to_owned();
        self.read(move |db| {
            let path = target.display().to_string();
            let failed = |cause| Error::writing(&target, &cause);
            let absolute = std::path::absolute(&target).map_err(failed)?;
            // A folder that does not exist yet is not the data folder.
            let parent = absolute.parent().and_then(|parent| parent.canonicalize().ok());
            if parent == Some(folder.canonicalize().map_err(failed)?) {
                return Err(StoreFault::BackupInDataFolder { path }.into());
            }
            if fs::metadata(&target).is_ok_and(|file| file.is_dir() || file.len() > 0)
                && open_copy(&target).is_err()
            {
                return Err(StoreFault::WouldOverwrite { path }.into());
            }
            copy(db, &target)
        })
        .await
    }

    /// Makes the backup of `today` unless there is one, and then thins the older ones.
    pub(crate) async fn back_up_daily(&self, today: Date) -> Result<()> {
        let folder = backups_in(self.folder());
        let path = move |day: Date| folder.join(format!("{}{day}.db", BackupKind::Daily.prefix()));
        let data_folder = self.folder().to_owned();
        self.read(move |db| {
            if path(today).exists() {
                return Ok(());
            }
            copy(db, &path(today))?;
            let day_of = |backup: &Backup| {
                backup
                    .path
                    .file_stem()?
                    .to_str()?
                    .strip_prefix(BackupKind::Daily.prefix())?
                    .parse::<Date>()
                    .ok()
            };
            for day in outdated(list(&data_folder).iter().filter_map(day_of).collect()) {
                fs::remove_file(path(day)).map_err(|cause| Error::writing(&path(day), &cause))?;
            }
            Ok(())
        })
        .await
    }
}

/// All but the latest 7 days, and the first backup of each of the latest 4 weeks and 12 months that have one.
/// Counting backups, not days, keeps them through a long absence or a wrong clock.
fn outdated(mut days: Vec<Date>) -> Vec<Date> {
    days.sort();
    let week = |day: &Date| (day.iso_week_date().year(), day.iso_week_date().week());
    let weeks = days.chunk_by(|a, b| week(a) == week(b)).rev().take(4);
    let months = days.chunk_by(|a, b| a.first_of_month() == b.first_of_month()).rev().take(12);
    let kept: HashSet<&Date> =
        weeks.chain(months).map(|period| &period[0]).chain(days.iter().rev().take(7)).collect();
    days.iter().filter(|day| !kept.contains(day)).copied().collect()
}

#[cfg(test)]
mod tests {
    use jiff::{ToSpan, civil::date};

    use super::*;

    #[test]
    fn two_years_of_daily_backups_thin_to_days_weeks_and_months() {
        let mut kept = Vec::new();
        for day in date(2025, 1, 1).series(1.day()).take(730) {
            kept.push(day);
            let gone = outdated(kept.clone());
            kept.retain(|day| !gone.contains(day));
        }
        let months = (1..=12).map(|month| date(2026, month, 1));
        let weeks_and_days = [7, 14, 21, 25, 26, 27, 28, 29, 30, 31].map(|day| date(2026, 12, day));
        assert_eq!(kept, months.chain(weeks_and_days).collect::<Vec<_>>());
    }

    #[tokio::test]
    async fn one_backup_a_day_and_old_ones_go() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        for day in [2, 2, 3, 4, 5, 6, 7, 8, 9, 10] {
            store.back_up_daily(date(2026, 3, day)).await.unwrap();
        }
        let backups = list(folder.path());
        assert_eq!(backups.len(), 8);
        assert!(!backups.iter().any(|backup| backup.path.ends_with("daily-2026-03-03.db")));
        assert!(backups.iter().all(|backup| open_copy(&backup.path).is_ok()));
    }
}
