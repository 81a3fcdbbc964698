//! Writes the table of a PDF's objects again, for a file in which it is wrong or missing.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::bytes::Regex;

/// The file with a new table after it, from where its objects really are. An encrypted one is left alone, because
/// without its own trailer it would be read as noise.
pub(super) fn with_new_table(bytes: &[u8]) -> Option<Vec<u8>> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"(?-u)\b(\d{1,7})\s+(\d{1,5})\s+obj\b", r"(?-u)/Root\s+(\d+\s+\d+\s+R)", r"(?-u)/Encrypt\b"]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let [object, root, encrypted] = &*PATTERNS;
    if encrypted.is_match(bytes) {
        return None;
    }
    let root = String::from_utf8_lossy(&root.captures_iter(bytes).last()?[1]).into_owned();
    let number = |digits: &[u8]| str::from_utf8(digits).ok()?.parse::<u32>().ok();
    // Of two objects with one number, the later is an update.
    let places: BTreeMap<u32, (usize, u32)> = (object.captures_iter(bytes))
        .filter_map(|found| Some((number(&found[1])?, (found.get(0)?.start(), number(&found[2])?))))
        .collect();
    let mut table = "\nxref\n".to_owned();
    for (id, (offset, generation)) in &places {
        table += &format!("{id} 1\n{offset:010} {generation:05} n \n");
    }
    let (size, start) = (places.last_key_value()?.0 + 1, bytes.len() + 1);
    table += &format!("trailer\n<< /Size {size} /Root {root} >>\nstartxref\n{start}\n%%EOF\n");
    Some([bytes, table.as_bytes()].concat())
}
