//! What can be told of code in any language from its text: its names, and which lines define one.

use crate::{review::rules, text::is_ideograph};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::review::reviewer) enum Kind {
    Code,
    Settings,
    Test,
    Prose,
}

impl Kind {
    pub fn of(path: &str) -> Self {
        match extension(path).to_ascii_lowercase().as_str() {
            "md" | "mdx" | "rst" | "txt" | "adoc" => Self::Prose,
            _ if rules::is_test(path) => Self::Test,
            "yml" | "yaml" | "json" | "toml" | "ini" | "cfg" | "conf" | "properties" | "xml" | "example" => {
                Self::Settings
            }
            _ => Self::Code,
        }
    }
}

pub(super) fn extension(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, extension)| extension)
}

/// The name by which other files import this one.
pub(in crate::review::reviewer) fn module_name(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let name = parts.next().and_then(|name| name.split('.').find(|part| !part.is_empty())).unwrap_or(path);
    if matches!(name, "mod" | "index" | "__init__") { parts.next().unwrap_or(name) } else { name }
}

/// Where `part`, which is a slice of `text`, starts in it.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// Chinese prose puts no space around a name.
pub(super) fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && c.is_alphanumeric() && !is_ideograph(c))
}

/// `--dry-run` gives `dry-run`, `dry` and `run`.
pub(in crate::review::reviewer) fn words(line: &str) -> impl Iterator<Item = &str> {
    let runs = line.split(|c| !is_letter(c) && c != '-').filter(|run| run.len() > 1);
    let with_parts = runs.map(|run| run.trim_matches('-')).flat_map(|run| {
        std::iter::once(run).chain(run.contains('-').then(|| run.split('-')).into_iter().flatten())
    });
    with_parts.filter(|word| word.len() > 1)
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    ["//", "/*", "* ", "*/", "# ", "-- ", "<!--"].iter().any(|mark| line.starts_with(mark))
        || matches!(line, "*" | "#")
}

pub(super) fn is_import(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("pub ");
    ["import ", "from ", "use ", "using ", "#include", "require "].iter().any(|word| line.starts_with(word))
}

/// Made of several words, so that it means the same wherever it stands.
pub(super) fn is_compound(word: &str) -> bool {
    let has_hump =
        word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    has_hump || word.trim_matches('_').contains(['_', '-'])
}

/// The same name as a flag, a key, a field and its accessors would spell it.
pub(super) fn other_spellings(word: &str) -> Vec<String> {
    let (mut snake, mut previous) = (String::new(), ' ');
    for c in word.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            snake.push('_');
        }
        snake.push(if c == '-' { '_' } else { c.to_ascii_lowercase() });
        previous = c;
    }
    let capital =
        |part: &str| part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect();
    let pascal: String = snake.split('_').map(|part| -> String { capital(part) }).collect();
    let camel = pascal.chars().take(1).flat_map(char::to_lowercase).chain(pascal.chars().skip(1)).collect();
    let accessors = ["get", "set"].map(|verb| format!("{verb}{pascal}"));
    let spellings = [snake.replace('_', "-"), snake.to_uppercase(), snake, camel, pascal];
    spellings.into_iter().chain(accessors).filter(|spelling| is_compound(word) && spelling != word).collect()
}

/// A word of the language or a small number, which names nothing of the repository.
pub(super) fn is_reserved(word: &str) -> bool {
    let values = "self this super true false null nil None True False undefined Some Ok Err Self import from use as \
                  in is of not and or mut int str bool void string break continue pass end then finally typeof";
    let is_small_number = word.len() < 3 && word.starts_with(|c: char| c.is_ascii_digit());
    is_small_number
        || is_keyword(word)
        || is_modifier(word)
        || is_control(word)
        || values.split(' ').any(|known| known == word)
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "def" | "fn" | "func" | "fun" | "function" | "sub" | "proc" | "macro_rules")
        || matches!(word, "class" | "struct" | "enum" | "union" | "trait" | "interface" | "type" | "record")
        || matches!(word, "module" | "object" | "protocol" | "message")
}

fn is_modifier(word: &str) -> bool {
    is_visibility(word)
        || matches!(
            word,
            "async" | "unsafe" | "const" | "let" | "var" | "val" | "local" | "final" | "default"
        )
        || matches!(word, "abstract" | "override" | "inline" | "extern" | "declare" | "readonly" | "sealed")
        || matches!(word, "data" | "open" | "suspend" | "typedef" | "partial" | "virtual")
}

fn is_visibility(word: &str) -> bool {
    matches!(word, "pub" | "export" | "public" | "private" | "protected" | "internal" | "static")
}

fn is_control(word: &str) -> bool {
    matches!(word, "if" | "elif" | "else" | "for" | "foreach" | "while" | "do" | "switch" | "match" | "case")
        || matches!(
            word,
            "try" | "catch" | "except" | "with" | "return" | "yield" | "await" | "throw" | "raise"
        )
        || matches!(word, "new" | "assert" | "impl" | "import" | "from" | "use" | "using" | "lambda" | "when")
}

fn first_word(text: &str) -> Option<&str> {
    text.split(|c| !is_letter(c)).next().filter(|word| !word.is_empty())
}

/// The function, type, constant or key that a line starts to define. A local variable is none of these.
pub(in crate::review::reviewer) fn declared(line: &str) -> Option<&str> {
    let (mut rest, mut is_visible) = (line.trim(), false);
    if let Some(name) = rest.strip_prefix("#define ") {
        return first_word(name.trim_start());
    }
    loop {
        let word = first_word(rest)?;
        let mut after = rest[word.len()..].trim_start_matches(['!', '*']);
        // `pub(crate)`, and the receiver of a Go method.
        if let Some(inside) = after.trim_start().strip_prefix('(').filter(|_| matches!(word, "pub" | "func"))
        {
            after = inside.split_once(')')?.1;
        }
        let Some(next) =
            after.strip_prefix(' ').map(str::trim_start).filter(|next| first_word(next).is_some())
        else {
            break;
        };
        if is_keyword(word) && !next.starts_with("class ") {
            let next = next.trim_start_matches("self.");
            let name = first_word(next)?;
            // In C, `struct` also starts a variable or a function of that type.
            let follows = next[name.len()..].trim_start();
            let is_a_use =
                follows.starts_with('*') || first_word(follows).is_some_and(|word| word != "where");
            if !(word == "struct" && is_a_use) {
                return Some(name);
            }
        } else if !is_modifier(word) && !is_keyword(word) {
            break;
        }
        (rest, is_visible) = (next, is_visible || is_visibility(word));
    }
    assigned(rest, !line.starts_with([' ', '\t']), is_visible)
}

/// The name in `NAME = …`, `NAME: …` or `TYPE NAME(…) {`.
fn assigned(rest: &str, is_top: bool, is_visible: bool) -> Option<&str> {
    let is_path = |at: usize| rest[at + 1..].starts_with(':') || rest[..at].ends_with(':');
    let (at, mark) = rest.match_indices(['(', '=', ':']).find(|(at, mark)| *mark != ":" || !is_path(*at))?;
    let (head, value) = (rest[..at].trim_end(), rest[at + 1..].trim_start());
    let name = head.rsplit(|c| !is_letter(c)).next().filter(|name| !name.is_empty())?;
    if is_control(first_word(rest)?) || is_keyword(name) || head.contains(['"', '\'']) {
        return None;
    }
    let is_definition = if mark == "(" {
        let takes_a_callback = ["=>", "function", "|", "func("].iter().any(|sign| value.contains(sign));
        let opens_a_body = rest.ends_with('{') && !takes_a_callback;
        !head.contains('.') && (opens_a_body || (head.contains(' ') && (is_top || is_visible)))
    } else {
        let value = value.trim_start_matches("async").trim_start();
        let is_function = value.starts_with("function") || (value.starts_with('(') && value.contains("=>"));
        let is_constant =
            name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        !value.starts_with(['=', '>']) && (is_function || is_constant || is_top || is_visible)
    };
    is_definition.then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_definition_from_a_use_in_many_languages() {
        for (line, expected) in [
            ("    async def total(self):", Some("total")),
            ("pub(crate) const fn new() -> Self {", Some("new")),
            ("pub const LIMIT: usize = 4;", Some("LIMIT")),
            ("    pub timeout: Duration,", Some("timeout")),
            ("func (s *Store) Load(key string) error {", Some("Load")),
            ("export const parse = (text) => {", Some("parse")),
            ("Queue.prototype.push = function (item) {", Some("push")),
            ("  close(force) {", Some("close")),
            ("    public List<Order> findAll(int page)", Some("findAll")),
            ("static struct node *take(struct list *from)", Some("take")),
            ("int Parser::next(int skip)", Some("next")),
            ("enum class Colour {", Some("Colour")),
            ("  def self.lookup(name)", Some("lookup")),
            ("#define PAGE_SIZE 4096", Some("PAGE_SIZE")),
            ("retries: 3", Some("retries")),
            ("    data = load(path)", None),
            ("    if (ready(order)) {", None),
            ("    return total(order)", None),
            ("  items.forEach(function (item) {", None),
            ("    type(order).save()", None),
            ("    State::OPEN => close(),", None),
            ("// def total():", None),
        ] {
            assert_eq!(declared(line), expected, "{line}");
        }
    }

    #[test]
    fn a_flag_is_found_in_prose_and_under_its_other_spellings() {
        assert_eq!(Vec::from_iter(words("加上--dry-run即可")), ["dry-run", "dry", "run"]);
        assert_eq!(
            other_spellings("dryRun"),
            ["dry-run", "DRY_RUN", "dry_run", "DryRun", "getDryRun", "setDryRun"]
        );
        assert!(other_spellings("paid_at").contains(&"paidAt".to_owned()));
        assert_eq!([module_name("a/orders.test.ts"), module_name("a/orders/mod.rs")], ["orders"; 2]);
    }
}
