//! Separates inline `<think>` reasoning from the answer while it streams.

use super::{OnProgress, Progress};

const OPENER: &str = "<think>";
const CLOSER: &str = "</think>";

#[derive(Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    /// No opener came, so a lone closer may still show that all this was reasoning.
    Unsure,
    Answer,
}

#[derive(Default)]
pub(super) struct Splitter {
    place: Place,
    /// Text that may be the start of a tag.
    held: String,
    pub answer: String,
    pub reasoning: String,
}

impl Splitter {
    pub(super) fn push(&mut self, delta: &str, on: OnProgress<'_>) {
        self.held.push_str(delta);
        if self.place == Place::Start {
            match self.held.trim_start() {
                start if start.starts_with(OPENER) => {
                    self.held = start[OPENER.len()..].to_owned();
                    self.place = Place::Thinking;
                }
                start if OPENER.starts_with(start) => return,
                start if start.starts_with('{') => self.place = Place::Answer,
                _ => self.place = Place::Unsure,
            }
        }
        if let Some(at) = self.held.find(CLOSER).filter(|_| self.place != Place::Answer) {
            self.release(at, on);
            let is_mentioned = self.answer.contains(OPENER) || self.answer.ends_with(['`', '"']);
            if !is_mentioned {
                self.take_back(on);
                self.held.drain(..CLOSER.len());
            }
            self.place = Place::Answer;
        }
        let partial_tag = (1..CLOSER.len())
            .find(|length| self.place != Place::Answer && self.held.ends_with(&CLOSER[..*length]));
        self.release(self.held.len() - partial_tag.unwrap_or(0), on);
    }

    /// Reasoning that came in a field of its own.
    pub(super) fn push_reasoning(&mut self, text: &str, on: OnProgress<'_>) {
        if !text.is_empty() {
            self.reasoning.push_str(text);
            on(Progress::Reasoning(text.to_owned()));
        }
    }

    pub(super) fn finish(&mut self, on: OnProgress<'_>) {
        self.release(self.held.len(), on);
    }

    fn take_back(&mut self, on: OnProgress<'_>) {
        let shown = std::mem::take(&mut self.answer);
        if !shown.is_empty() {
            on(Progress::Retract);
            self.push_reasoning(&shown, on);
        }
    }

    fn release(&mut self, length: usize, on: OnProgress<'_>) {
        let text: String = self.held.drain(..length).collect();
        if self.place == Place::Thinking {
            return self.push_reasoning(&text, on);
        }
        let follows_reasoning = self.answer.is_empty() && !self.reasoning.is_empty();
        let text = if follows_reasoning { text.trim_start() } else { &text };
        if !text.is_empty() {
            self.answer.push_str(text);
            on(Progress::Delta(text.to_owned()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_removed_wherever_the_chunks_split() {
        for (text, answer) in [
            ("\n<think>潮汐 a<b</think>\n\nTwo a day", "Two a day"),
            ("no opener</think>Two a day", "Two a day"),
            ("Tags such as <think>x</think> stay", "Tags such as <think>x</think> stay"),
            ("Close it with `</think>`.", "Close it with `</think>`."),
            (r#"{"tag": "a </think>"}"#, r#"{"tag": "a </think>"}"#),
            ("<think>never closed", ""),
            ("<th", "<th"),
        ] {
            let chars: Vec<char> = text.chars().collect();
            for size in 1..=chars.len() {
                let shown = std::sync::Mutex::new(String::new());
                let on = |progress| match progress {
                    Progress::Delta(delta) => shown.lock().unwrap().push_str(&delta),
                    Progress::Retract => shown.lock().unwrap().clear(),
                    _ => {}
                };
                let mut splitter = Splitter::default();
                chars.chunks(size).for_each(|chunk| splitter.push(&String::from_iter(chunk), &on));
                splitter.finish(&on);
                assert_eq!(
                    (splitter.answer.as_str(), shown.lock().unwrap().as_str()),
                    (answer, answer),
                    "{size}"
                );
            }
        }
    }
}
