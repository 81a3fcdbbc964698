//! Orders passages for a goal of several parts, so that a cut at any length leaves each part its best.
//!
//! A passage of a few sentences often lacks the asker's words, so its neighbours, its section and its source count
//! for it too, and so do the words that the best passages have in common.

use std::collections::{HashMap, HashSet};

use super::background::Candidate;
use crate::research::{
    Plan,
    passages::{self, Words, best_first, rarity, saturated},
};

const MOST_PARTS: usize = 20;
/// What each adds to a passage's own score for a part, as a share of the best such score.
const SECTION: f32 = 0.5;
const WHOLE_GOAL: f32 = 0.4;
const RELATED_WORDS: f32 = 0.8;
const NEIGHBOUR: f32 = 0.25;
/// How much of its score a passage loses in a source that has nothing on the goal.
const SOURCE: f32 = 0.4;
/// Each further passage of a source counts for this much less, so that a long one leaves room for the others.
const CROWDING: f32 = 0.003;
/// Related words are those that two of this many best passages share, the rarest first.
const BEST_PASSAGES: usize = 6;
const MOST_RELATED: usize = 10;
/// A source is as near to the goal as this many of its passages.
const PASSAGES_OF_A_SOURCE: usize = 10;

/// Characters of Chinese grammar. A pair with one is seldom a word, and yet rare enough to outweigh those that are.
const PARTICLES: &str = "的了和是我们你怎么该吗呢又把哪什也都或这那它";
/// The same, but these also make words.
const OFTEN_PARTICLES: &str = "在能不要再就还者时个请想有样与";
const ASKERS_WORDS: [&str; 10] = ["we", "our", "us", "you", "your", "if", "but", "not", "so", "also"];

/// Words by their hashes, each with its weight.
type Query = Vec<(u32, f32)>;

/// The goal, then the plan's questions and the goal's clauses.
pub(super) fn parts_of(topic: &str, plan: &Plan) -> Vec<String> {
    let questions = plan.questions.iter().map(|it| format!("{} {}", it.question, it.query));
    let joints = [". ", " and ", "以及", "或者", "并且", "和"];
    let marked = joints.iter().fold(topic.to_owned(), |text, joint| text.replace(joint, ";"));
    let clauses = marked.split([',', ';', ':', '?', '，', '、', '；', '：', '。', '？']).map(str::to_owned);
    let parts = questions.chain(clauses).filter(|part| !query(part).is_empty());
    [topic.to_owned()].into_iter().chain(parts).take(MOST_PARTS).collect()
}

fn query(text: &str) -> Query {
    let terms = crate::text::terms(text);
    // The source may write "backup" for "back up".
    let joined =
        terms.windows(2).filter(|pair| pair.iter().all(|it| it.is_ascii())).map(|pair| pair.concat());
    let weighed = |word: String| match word.chars().count() {
        _ if ASKERS_WORDS.contains(&word.as_str()) || word.contains(|c: char| PARTICLES.contains(c)) => None,
        2 if word.contains(|c: char| OFTEN_PARTICLES.contains(c)) => Some((passages::hash(&word), 0.3)),
        _ => Some((passages::hash(&word), 1.0)),
    };
    let mut query: Query = passages::keywords(text).into_iter().chain(joined).filter_map(weighed).collect();
    query.sort_by_key(|(word, _)| *word);
    query.dedup_by_key(|(word, _)| *word);
    query
}

/// Indices of all `candidates`, which are in reading order. `parts` take turns, and the first is the whole goal.
pub(super) fn in_order_of_worth(candidates: &[Candidate], parts: &[String]) -> Vec<usize> {
    let ranker = Ranker::new(candidates, parts.first().map_or("", String::as_str));
    let rankings: Vec<Vec<usize>> = parts.iter().map(|part| ranker.rank(&query(part))).collect();
    let mut seen = HashSet::new();
    let in_turn = (0..candidates.len()).flat_map(|rank| rankings.iter().map(move |ranking| ranking[rank]));
    in_turn.filter(|index| seen.insert(*index)).collect()
}

/// Texts, each made of one passage or several, with the texts in which each word occurs and how often.
#[derive(Default)]
struct Index {
    lengths: Vec<f32>,
    holders: HashMap<u32, Vec<(u32, u32)>>,
}

impl Index {
    /// Adds to the last text, or begins the next.
    fn add(&mut self, words: &Words, is_next: bool) {
        if is_next {
            self.lengths.push(0.0);
        }
        let text = self.lengths.len() - 1;
        for (word, count) in words.counts() {
            self.lengths[text] += count as f32;
            let holders = self.holders.entry(word).or_default();
            match holders.last_mut() {
                Some((last, total)) if *last == text as u32 => *total += count as u32,
                _ => holders.push((text as u32, count as u32)),
            }
        }
    }

    fn rarity(&self, word: u32) -> f32 {
        rarity(self.holders.get(&word).map_or(0, Vec::len), self.lengths.len())
    }

    /// The best text gets 1.
    fn scores(&self, query: &Query) -> Vec<f32> {
        let usual = (self.lengths.iter().sum::<f32>() / self.lengths.len() as f32).max(1.0);
        let mut scores = vec![0.0_f32; self.lengths.len()];
        for (word, weight) in query {
            let weight = weight * self.rarity(*word);
            for (text, count) in self.holders.get(word).into_iter().flatten() {
                scores[*text as usize] +=
                    weight * saturated(*count as f32, self.lengths[*text as usize] / usual);
            }
        }
        scaled(scores)
    }
}

fn scaled(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    scores.iter_mut().for_each(|score| *score /= best);
    scores
}

struct Ranker<'a> {
    candidates: &'a [Candidate],
    passages: Index,
    sections: Index,
    /// For each candidate, as are the next three.
    section: Vec<usize>,
    source: Vec<usize>,
    on_the_goal: Vec<f32>,
    source_weight: Vec<f32>,
}

impl<'a> Ranker<'a> {
    fn new(candidates: &'a [Candidate], goal: &str) -> Self {
        let (mut passages, mut sections) = (Index::default(), Index::default());
        let (mut section, mut source) = (Vec::<usize>::new(), Vec::<usize>::new());
        for (number, of_source) in candidates.chunk_by(|a, b| a.source() == b.source()).enumerate() {
            for of_section in of_source.chunk_by(|a, b| a.place() == b.place()) {
                for (index, candidate) in of_section.iter().enumerate() {
                    passages.add(candidate.words(), true);
                    sections.add(candidate.words(), index == 0);
                    section.push(sections.lengths.len() - 1);
                    source.push(number);
                }
            }
        }
        let goal = query(goal);
        let (own, of_sections) = (passages.scores(&goal), sections.scores(&goal));
        let on_the_goal = own.iter().zip(&section).map(|(own, at)| (own + of_sections[*at]) / 2.0).collect();
        let mut best = vec![(0_usize, 0.0_f32); source.last().map_or(0, |last| last + 1)];
        for index in best_first(&own) {
            let (count, sum) = &mut best[source[index]];
            *sum += if *count < PASSAGES_OF_A_SOURCE { own[index] } else { 0.0 };
            *count += 1;
        }
        let of_sources = scaled(best.into_iter().map(|(_, sum)| sum).collect());
        let source_weight = source.iter().map(|at| 1.0 - SOURCE + SOURCE * of_sources[*at]).collect();
        Self { candidates, passages, sections, section, source, on_the_goal, source_weight }
    }

    fn scores(&self, query: &Query) -> Vec<f32> {
        let (own, of_sections) = (self.passages.scores(query), self.sections.scores(query));
        let near =
            scaled(own.iter().zip(&self.section).map(|(own, at)| own + SECTION * of_sections[*at]).collect());
        let whole =
            |index: usize| (near[index] + WHOLE_GOAL * self.on_the_goal[index]) * self.source_weight[index];
        scaled((0..near.len()).map(whole).collect())
    }

    /// The sources' own words for what `asked` is about, such as 降级 for 回退.
    fn related(&self, asked: &Query, scores: &[f32]) -> Query {
        let mut shared: HashMap<u32, f32> = HashMap::new();
        for index in best_first(scores).into_iter().take(BEST_PASSAGES).filter(|index| scores[*index] > 0.0) {
            for (word, _) in self.candidates[index].words().counts() {
                *shared.entry(word).or_default() += 1.0;
            }
        }
        shared.retain(|word, count| *count > 1.0 && asked.iter().all(|(own, _)| *own != *word));
        let mut related: Query =
            shared.into_iter().map(|(word, count)| (word, count * self.passages.rarity(word))).collect();
        related.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        related.truncate(MOST_RELATED);
        related
    }

    fn rank(&self, part: &Query) -> Vec<usize> {
        let mut own = self.scores(part);
        let related = self.related(part, &own);
        if !related.is_empty() {
            own.iter_mut().zip(self.scores(&related)).for_each(|(own, more)| *own += RELATED_WORDS * more);
        }
        // A passage in another language still gets a turn.
        let with_neighbours = |index: usize| {
            let near = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
            let near = near.filter(|other| self.source.get(*other) == Some(&self.source[index]));
            own[index] + NEIGHBOUR * near.map(|other| own[other]).sum::<f32>() + 0.0001
        };
        let mut scores: Vec<f32> = (0..own.len()).map(with_neighbours).collect();
        let mut taken: HashMap<usize, f32> = HashMap::new();
        for index in best_first(&scores) {
            let before = taken.entry(self.source[index]).or_default();
            scores[index] /= 1.0 + CROWDING * *before;
            *before += 1.0;
        }
        best_first(&scores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_comes_apart_into_clauses_and_is_asked_without_its_grammar() {
        let parts = parts_of("怎么备份和恢复？", &Plan::default());
        assert_eq!(parts, ["怎么备份和恢复？", "怎么备份", "恢复"]);
        assert_eq!(query("我们怎么备份"), query("备份"));
        assert!(query("back up").contains(&query("backups")[0]));
    }
}
