//! What the user's corrections have taught the classifier.

use std::collections::HashMap;

use super::Category;

#[derive(Debug, Clone, Default)]
pub struct Learned {
    exact: HashMap<String, Category>,
}

impl Learned {
    /// How many of the latest corrections are worth loading.
    pub const MOST: usize = 500;

    /// From each corrected memo's text and the category that the user chose, oldest first.
    pub fn new<T: AsRef<str>>(corrections: impl IntoIterator<Item = (T, Category)>) -> Self {
        Self {
            exact: corrections
                .into_iter()
                .map(|(text, category)| (text.as_ref().to_owned(), category))
                .collect(),
        }
    }

    pub(crate) fn exact(&self, text: &str) -> Option<Category> {
        self.exact.get(text).copied()
    }
}
