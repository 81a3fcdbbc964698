//! The knowledge base: the evidence of finished reports, recalled by keywords and, with an embedder, by meaning.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use super::{
    EventKind, Finding, Research, TaskId,
    fault::required,
    passages::{Words, keywords, stem},
    rows::{
        self, evidence, sources,
        timeline::{self, PhaseBranch},
        versions::VersionId,
    },
};
use crate::{
    Error, Result,
    context::Context,
    services::{
        Services,
        openai::{Embedder, clip_to_tokens},
    },
    store::{Topic, Tx, search::index_words},
};

/// How many findings each query ranks, by keywords and by meaning.
const PER_QUERY: usize = 30;
/// Unrelated sentences score near 0 with small embedders, and related ones from about 0.4.
const LEAST_COSINE: f32 = 0.35;
const LEAST_SHARE_OF_WORDS: f32 = 0.34;
/// Reciprocal rank fusion's usual constant.
const RANK_DAMPING: f32 = 60.0;
/// After a change of embedder, each run catches up by this many findings, newest first.
const EMBEDDED_AT_ONCE: u32 = 200;
/// Small embedders refuse more than 512 tokens.
const EMBEDDED_TOKENS: usize = 400;

/// Findings `f` with their sources `s`, outside the trash and outside the task `?1`.
const OF_OTHER_TASKS: &str = "JOIN research_sources s ON s.id = f.source_id
    JOIN research_tasks t ON t.id = s.task_id AND t.deleted_at IS NULL AND t.id IS NOT ?1";

#[derive(Default)]
pub(super) struct Recalled {
    pub findings: Vec<Finding>,
    /// Why only keywords were used although an embedder is set.
    pub embedding_failure: Option<Error>,
}

impl Research {
    /// What earlier reports found on a subject, best first.
    pub async fn recall(&self, words: &str, limit: u32) -> Result<Vec<Finding>> {
        let queries = [required(words, 2000)?.to_owned()];
        let recalled = recall(&self.context, &self.services, &queries, None, limit as usize).await?;
        recalled.embedding_failure.map_or(Ok(recalled.findings), Err)
    }

    /// Runs after a report is saved, so a failure is a note on its timeline and is made up for at the next recall.
    pub(super) async fn embed_findings(&self, task: TaskId, version: VersionId) -> Result<()> {
        let embed = async {
            match self.services.models.embedder().await? {
                Some(embedder) => embed_missing(&self.context, &embedder).await,
                None => Ok(()),
            }
        };
        let Err(error) = embed.await else { return Ok(()) };
        let now = self.context.clock.now();
        let note = move |tx: &Tx| {
            timeline::add_event(
                tx,
                version,
                PhaseBranch::default(),
                now,
                &EventKind::RecallFailed { error },
            )?;
            tx.changed(Topic::Research, Some(task.0))
        };
        self.context.store.write(note).await
    }
}

pub(super) fn has_findings(db: &Connection) -> Result<bool> {
    has_other_findings(db, None)
}

fn has_other_findings(db: &Connection, except: Option<i64>) -> Result<bool> {
    let sql = format!("SELECT EXISTS (SELECT 1 FROM research_findings f {OF_OTHER_TASKS})");
    Ok(db.query_row(&sql, [except], |row| row.get(0))?)
}

/// Makes the task's findings the evidence of its finished versions.
pub(super) fn refresh(tx: &Tx, task: TaskId) -> Result<()> {
    let wanted = evidence::of_reports(tx, task)?;
    let places: HashSet<_> =
        wanted.iter().map(|it| (it.source.id.0, it.evidence.start, it.evidence.end)).collect();
    let sql = "SELECT f.id, source_id, start, start + length(CAST(q.text AS BLOB)) FROM research_findings f
               JOIN research_sources s ON s.id = source_id JOIN texts q ON q.id = quote_id WHERE task_id = ?1";
    let mut held = HashSet::new();
    for (id, source, start, end) in rows::all(tx, sql, [task.0], |row| <(i64, i64, u32, u32)>::try_from(row))?
    {
        if places.contains(&(source, start, end)) {
            held.insert((source, start));
        } else {
            tx.execute("DELETE FROM research_findings WHERE id = ?1", [id])?;
        }
    }
    for item in wanted.iter().filter(|it| held.insert((it.source.id.0, it.evidence.start))) {
        let (title, quote) = (&item.source.title, &item.evidence.quote);
        let sql =
            "INSERT INTO research_findings (source_id, start, quote_id) VALUES (?1, ?2, ?3) RETURNING id";
        let values = (item.source.id.0, item.evidence.start, tx.keep_text(quote)?);
        let id: i64 = tx.prepare_cached(sql)?.query_row(values, |row| row.get(0))?;
        let sql = "INSERT INTO research_finding_search (rowid, words) VALUES (?1, ?2)";
        tx.prepare_cached(sql)?.execute(params![id, index_words(&format!("{title}\n{quote}"))])?;
    }
    Ok(())
}

/// Fuses a ranking by keywords and one by cosine for each of `queries`.
pub(super) async fn recall(
    context: &Context,
    services: &Services,
    queries: &[String],
    except: Option<TaskId>,
    limit: usize,
) -> Result<Recalled> {
    let except = except.map(|task| task.0);
    let queries: Vec<String> = queries.iter().filter(|query| !query.trim().is_empty()).cloned().collect();
    if !context.store.read(move |db| has_other_findings(db, except)).await? {
        return Ok(Recalled::default());
    }
    let embed = async {
        let Some(embedder) = services.models.embedder().await? else { return Ok(None) };
        embed_missing(context, &embedder).await?;
        Ok(Some((embedder.name().to_owned(), unit_vectors(&embedder, &queries).await?)))
    };
    let (vectors, embedding_failure) =
        embed.await.map_or_else(|error: Error| (None, Some(error)), |it| (it, None));

    let find = move |db: &Connection| {
        let mut rankings =
            queries.iter().map(|query| by_keywords(db, query, except)).collect::<Result<Vec<_>>>()?;
        if let Some((model, vectors)) = vectors {
            rankings.extend(by_meaning(db, &model, &vectors, except)?);
        }
        let mut findings: Vec<Finding> = Vec::new();
        for id in fused(&rankings) {
            let finding = finding(db, id)?;
            if findings.len() < limit && findings.iter().all(|known| known.quote != finding.quote) {
                findings.push(finding);
            }
        }
        Ok(findings)
    };
    Ok(Recalled { findings: context.store.read(find).await?, embedding_failure })
}

fn by_keywords(db: &Connection, query: &str, except: Option<i64>) -> Result<Vec<i64>> {
    let term = |word: &String| match word.is_ascii() && word.len() > 3 {
        true => format!("\"{}\"*", stem(word)),
        false => format!("\"{word}\""),
    };
    let terms: Vec<String> = keywords(query).iter().take(40).map(term).collect();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT f.id, s.title || ' ' || q.text FROM research_finding_search
         JOIN research_findings f ON f.id = research_finding_search.rowid {OF_OTHER_TASKS}
         JOIN texts q ON q.id = quote_id
         WHERE research_finding_search MATCH ?2 ORDER BY rank LIMIT {PER_QUERY}"
    );
    let found: Vec<(i64, String)> =
        rows::all(db, &sql, params![except, terms.join(" OR ")], |row| row.try_into())?;
    let asked = Words::of(query);
    let near = found.into_iter().filter(|(_, text)| asked.share_in(&Words::of(text)) >= LEAST_SHARE_OF_WORDS);
    Ok(near.map(|(id, _)| id).collect())
}

fn by_meaning(
    db: &Connection,
    model: &str,
    queries: &[Vec<f32>],
    except: Option<i64>,
) -> Result<Vec<Vec<i64>>> {
    let sql = format!(
        "SELECT f.id, vector FROM research_vectors JOIN research_findings f USING (quote_id) {OF_OTHER_TASKS}
         WHERE model = ?2"
    );
    let mut near: Vec<Vec<(f32, i64)>> = vec![Vec::new(); queries.len()];
    let mut statement = db.prepare_cached(&sql)?;
    for row in statement.query_map(params![except, model], |row| <(i64, Vec<u8>)>::try_from(row))? {
        let (id, bytes) = row?;
        let vector: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        for (query, near) in queries.iter().zip(&mut near).filter(|(query, _)| query.len() == vector.len()) {
            let cosine: f32 = query.iter().zip(&vector).map(|(a, b)| a * b).sum();
            near.extend((cosine >= LEAST_COSINE).then_some((cosine, id)));
        }
    }
    Ok(near.into_iter().map(|near| best(near).take(PER_QUERY).collect()).collect())
}

fn best(mut scored: Vec<(f32, i64)>) -> impl Iterator<Item = i64> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    scored.into_iter().map(|(_, id)| id)
}

fn fused(rankings: &[Vec<i64>]) -> impl Iterator<Item = i64> {
    let mut scores: HashMap<i64, f32> = HashMap::new();
    for (rank, id) in rankings.iter().flat_map(|ranking| ranking.iter().enumerate()) {
        *scores.entry(*id).or_default() += 1.0 / (RANK_DAMPING + rank as f32);
    }
    best(scores.into_iter().map(|(id, score)| (score, id)).collect())
}

fn finding(db: &Connection, id: i64) -> Result<Finding> {
    let sql = format!(
        "SELECT {}, s.task_id, start, q.text AS quote FROM research_findings f
         JOIN research_sources s ON s.id = f.source_id JOIN texts q ON q.id = quote_id WHERE f.id = ?1",
        sources::COLUMNS
    );
    Ok(db.prepare_cached(&sql)?.query_row([id], |row| {
        let (task, source) = (TaskId(row.get("task_id")?), sources::source(row)?);
        Ok(Finding { task, quote: row.get("quote")?, source, start: row.get("start")? })
    })?)
}

async fn unit_vectors(embedder: &Embedder, texts: &[String]) -> Result<Vec<Vec<f32>>> {
    let texts: Vec<String> =
        texts.iter().map(|text| clip_to_tokens(text, EMBEDDED_TOKENS).to_owned()).collect();
    let unit = |vector: Vec<f32>| {
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        vector.iter().map(|x| x / length).collect()
    };
    Ok(embedder.embed(&texts).await?.into_iter().map(unit).collect())
}

async fn embed_missing(context: &Context, embedder: &Embedder) -> Result<()> {
    let sql = format!(
        "SELECT q.id, q.text FROM research_findings f {OF_OTHER_TASKS} JOIN texts q ON q.id = f.quote_id
         WHERE NOT EXISTS (SELECT 1 FROM research_vectors v WHERE v.quote_id = q.id AND model = ?2)
         GROUP BY q.id ORDER BY max(f.id) DESC LIMIT ?3"
    );
    let model = embedder.name().to_owned();
    let values = (None::<i64>, model.clone(), EMBEDDED_AT_ONCE);
    let missing: Vec<(i64, String)> =
        context.store.read(move |db| rows::all(db, &sql, values, |row| row.try_into())).await?;
    if missing.is_empty() {
        return Ok(());
    }
    let (ids, quotes): (Vec<i64>, Vec<String>) = missing.into_iter().unzip();
    let vectors = unit_vectors(embedder, &quotes).await?;
    let save = move |tx: &Tx| {
        for ((id, quote), vector) in ids.into_iter().zip(quotes).zip(vectors) {
            let bytes: Vec<u8> = vector.into_iter().flat_map(f32::to_le_bytes).collect();
            // The text may have been deleted meanwhile, and its id given to another.
            let sql =
                "REPLACE INTO research_vectors SELECT id, ?2, ?3 FROM texts WHERE id = ?1 AND text = ?4";
            tx.prepare_cached(sql)?.execute(params![id, model, bytes, quote])?;
        }
        Ok(())
    };
    context.store.write(save).await
}
