//! `LOG_PLACEHOLDER_MISMATCH`: a log call whose placeholders and arguments differ in number, by the
//! conventions of each language's loggers.

use super::{
    Hit, Rule, among, has_word,
    literal::{self, Piece},
    name_words,
    placeholders::{self, Takes, in_turn},
    splice::Strings,
    syntax::Syntax,
    tokens::{Kind, Span, Tokens},
};

const LEVELS: &str = "trace debug info warn warning error exception critical fatal success verbose log";
const GO_FORMATTERS: &str =
    "Printf Fatalf Panicf Tracef Debugf Infof Warnf Warningf Errorf Logf Msgf Noticef";
const GO_PRINTERS: &str = "Print Println Fatal Fatalln Panic Debug Info Warn Warning Error Msg";
const THROWABLES: &str = "e ex exc t th thr err error exception throwable cause failure ignored";

/// The logging library that the code names, where its conventions differ from the language's usual ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Library {
    Unknown,
    PythonLogging,
    Pino,
    Slog,
    Slf4j,
    Flogger,
}

impl Library {
    fn of(tokens: &Tokens) -> Self {
        let source = tokens.source.to_ascii_lowercase();
        match tokens.syntax {
            Syntax::Python if source.contains("logging.getlogger") && !source.contains("loguru") => {
                Self::PythonLogging
            }
            Syntax::Go if source.contains("slog.") => Self::Slog,
            Syntax::Java if source.contains("fluentlogger") => Self::Flogger,
            Syntax::Java | Syntax::Kotlin if source.contains("slf4j") => Self::Slf4j,
            syntax if syntax.is_script() && (source.contains("pino") || source.contains("fastify")) => {
                Self::Pino
            }
            _ => Self::Unknown,
        }
    }
}

/// A call with a message whose text is known.
struct Call<'t, 'a> {
    tokens: &'t Tokens<'a>,
    library: Library,
    method: &'a str,
    /// Made on something named like a logger.
    on_logger: bool,
    /// Made on something that prints further arguments after the message.
    on_console: bool,
    message: String,
    /// Part of the message is computed, and may hold placeholders that we cannot see.
    partly_known: bool,
    arguments: &'t [Span],
}

/// Placeholders, and the arguments given for them.
type Counts = (usize, usize);

pub(super) fn check(tokens: &Tokens, strings: &Strings) -> Vec<Hit> {
    let calls = (0..tokens.list.len()).filter(|at| tokens.text(*at) == "(");
    let library = Library::of(tokens);
    calls.filter_map(|open| check_call(tokens, strings, library, open)).collect()
}

fn check_call(tokens: &Tokens, strings: &Strings, library: Library, open: usize) -> Option<Hit> {
    let callee = tokens.callee(open);
    let (method, receivers) = callee.split_last()?;
    let judge: fn(&Call) -> Option<Counts> = match tokens.syntax {
        Syntax::Go if among(GO_FORMATTERS, method) || among(GO_PRINTERS, method) => go,
        Syntax::Java | Syntax::Kotlin if formats_by_percent(library, method, receivers) => java_printf,
        _ if !among(LEVELS, method) => return None,
        Syntax::Python => python,
        Syntax::Java | Syntax::Kotlin => java,
        Syntax::Rust if tokens.before(open, 1) == "!" => rust,
        Syntax::Rust | Syntax::Go | Syntax::Php | Syntax::CSharp | Syntax::Ruby => {
            return None;
        }
        Syntax::JavaScript | Syntax::TypeScript | Syntax::Tsx => script,
    };
    let arguments = tokens.arguments(open)?;
    let position = message_position(tokens, method, &arguments);
    let message = arguments.get(position)?;
    let built = strings.build(message.start).filter(|built| built.end == message.end)?;
    let call = Call {
        tokens,
        library,
        method,
        on_console: receivers.first().is_none_or(|name| *name == "console"),
        on_logger: match callee[..] {
            ["String", "format"] => {
                tokens.list[open].inside.is_some_and(|outer| is_logger(&tokens.callee(outer)))
            }
            // The `debug` package and Node's `debuglog` give a function, not an object.
            ["debug" | "log"] => tokens.syntax.is_script(),
            _ => is_logger(receivers) || *method == "printf",
        },
        message: literal::flatten(&built.pieces, "\0"),
        partly_known: built
            .pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Value(value) if may_be_format(&value.code))),
        arguments: &arguments[position + 1..],
    };
    let spreads =
        |span: &Span| among("* ** ...", tokens.text(span.start)) || tokens.text(span.end - 1) == "...";
    let is_spread = call.arguments.iter().any(spreads) && tokens.syntax != Syntax::Rust;
    let is_spread =
        is_spread && (tokens.syntax != Syntax::Go || tokens.before(arguments.last()?.end, 1) == "...");
    let (expected, given) = judge(&call).filter(|(expected, given)| expected != given && !is_spread)?;
    if call.partly_known && expected < given {
        return None;
    }
    let lines = tokens.lines(&(open..tokens.partner(open)? + 1));
    Some(Hit {
        rule: Rule::LogPlaceholderMismatch,
        doubtful: false,
        line: *lines.start(),
        lines,
        wording: if expected > given { "log_too_few" } else { "log_too_many" },
        params: vec![("placeholders", expected.to_string()), ("arguments", given.to_string())],
    })
}

fn is_logger(path: &[&str]) -> bool {
    let is_named_so = |word: &String| {
        word.ends_with("logger")
            || among("log logging console slog klog glog logrus zap sugar winston pino timber", word)
    };
    path.iter().any(|name| name_words(name).last().is_some_and(is_named_so))
}

/// `printf`, JBoss's `infof`, Flogger's `atInfo().log` and Android's Timber.
fn formats_by_percent(library: Library, method: &str, receivers: &[&str]) -> bool {
    // SLF4J has an `atInfo` too; the other names tell Flogger in a hunk that shows no import.
    let is_flogger =
        library == Library::Flogger || receivers.iter().any(|name| among("atFine atWarning atSevere", name));
    among("printf format", method)
        || method.strip_suffix('f').is_some_and(|level| level != "log" && among(LEVELS, level))
        || (method == "log" && is_flogger)
        || receivers == ["Timber"]
}

fn may_be_format(code: &str) -> bool {
    has_word(code, "format fmt template msg message prefix suffix pattern")
}

/// Some calls take a level, a marker or an object of fields before the message.
fn message_position(tokens: &Tokens, method: &str, arguments: &[Span]) -> usize {
    let Some(first) = arguments.first() else { return 0 };
    usize::from(match tokens.syntax {
        Syntax::Python => method == "log",
        Syntax::Java | Syntax::Kotlin => {
            !tokens.is(first.start, Kind::Text) && (method == "log" || has_word(tokens.code(first), "marker"))
        }
        Syntax::Rust => tokens.text(first.start) == "target",
        Syntax::Go => false,
        _ => {
            let names_level = method == "log" && among(LEVELS, tokens.code(first).trim_matches(['"', '\'']));
            tokens.text(first.start) == "{" || (names_level && arguments.len() > 1)
        }
    })
}

impl Call<'_, '_> {
    fn is_named(&self, argument: &Span) -> bool {
        self.tokens.text(argument.start + 1) == "=" && argument.len() > 2
    }

    fn positional(&self) -> usize {
        self.arguments.iter().filter(|argument| !self.is_named(argument)).count()
    }

    /// Percent placeholders, leaving out "100% done" and "%20" where nothing suggests a format.
    fn plain_percents(&self) -> usize {
        let plain = |one: &&placeholders::Placeholder| {
            let (spec, after) = (&self.message[one.at.clone()], &self.message[one.at.end..]);
            let is_url_escape = spec[1..].starts_with(|c: char| c.is_ascii_digit()) && spec.len() > 2;
            !spec.contains(' ')
                && !is_url_escape
                && (!after.starts_with(|c: char| c.is_ascii_alphabetic()) || after.starts_with("ms"))
        };
        placeholders::percent(&self.message, self.tokens.syntax).iter().filter(plain).count()
    }
}

fn python(call: &Call) -> Option<Counts> {
    let given = call.on_logger.then(|| call.positional())?;
    if given == 0 {
        // With no arguments the message is not formatted. structlog and loguru take values by keyword.
        let is_standard =
            |span: &Span| among("exc_info extra stack_info stacklevel", call.tokens.text(span.start));
        return call.arguments.iter().all(is_standard).then(|| (call.plain_percents(), 0));
    }
    let percents = in_turn(&placeholders::percent(&call.message, Syntax::Python))?;
    let braces = placeholders::braces(&call.message);

    if percents == 0 && !braces.is_empty() && call.library != Library::PythonLogging {
        return Some((in_turn(&braces)?, given));
    }
    Some((percents, given))
}

/// The console prints further arguments, and most loggers take a last one of details. Pino drops them.
fn script(call: &Call) -> Option<Counts> {
    let given = call.arguments.len();
    let all = placeholders::percent(&call.message, call.tokens.syntax).len();
    let expected = if given == 0 { call.plain_percents() } else { all };

    let is_details = |span: &Span| {
        let code = call.tokens.code(span);
        code.starts_with('{')
            || (has_word(code, "e err error meta context ctx data") && !code.ends_with(".message"))
    };
    let drops_extras = !call.on_console
        && (expected > 0 || call.library == Library::Pino)
        && !call.arguments.last().is_some_and(is_details);
    (call.on_logger && (expected > given || drops_extras)).then_some((expected, given))
}

fn go(call: &Call) -> Option<Counts> {
    let given = call.arguments.len();
    if among(GO_PRINTERS, call.method) {
        // These fill in nothing, but some loggers give the same names to methods that do.
        let is_standard = call.method.starts_with("Print") || call.library == Library::Slog;
        let expected = call.plain_percents();
        return (call.on_logger && expected > 0 && (is_standard || expected > given))
            .then_some((expected, 0));
    }
    Some((in_turn(&placeholders::percent(&call.message, Syntax::Go))?, given))
}

fn java_printf(call: &Call) -> Option<Counts> {
    let expected = in_turn(&placeholders::percent(&call.message, Syntax::Java))?;
    (call.on_logger && !passes_array(call)).then_some((expected, call.arguments.len()))
}

/// SLF4J and Log4j take an exception after the arguments, with no placeholder of its own.
fn java(call: &Call) -> Option<Counts> {
    let tokens = call.tokens;
    if !call.on_logger || passes_array(call) {
        return None;
    }
    let last = call.arguments.last();
    let listed = last
        .filter(|span| tokens.code(span).starts_with("new Object"))
        .and_then(|span| tokens.partner(span.end - 1));
    let arguments = listed.and_then(|open| tokens.arguments(open)).unwrap_or_else(|| call.arguments.to_vec());
    let given = arguments.len();
    let numbered = placeholders::braces(&call.message).into_iter().filter_map(|one| match one.takes {
        Takes::Index(index) => Some(index.saturating_add(1)),
        _ => None,
    });
    let expected = call.message.matches("{}").count() - call.message.matches("\\{}").count();
    if let Some(needed) = numbered.max().filter(|_| expected == 0) {
        return (needed > given && given > 0).then_some((needed, given));
    }
    let percents = call.plain_percents();
    if expected == 0 && percents > 0 && call.library != Library::Slf4j {
        return (percents > given).then_some((percents, given));
    }
    // SLF4J never fills a placeholder with that exception, while Log4j does.
    let ends_in_exception = arguments.last().is_some_and(|span| {
        (given > expected && is_throwable(tokens, span))
            || (call.library == Library::Slf4j && is_declared_as(tokens, tokens.code(span), "Exception"))
    });
    (call.method != "log" || expected > 0).then_some((expected, given - usize::from(ends_in_exception)))
}

fn passes_array(call: &Call) -> bool {
    let is_array =
        |code: &str| name_words(code).last().is_some_and(|word| among("args arguments params array", word));
    matches!(call.arguments, [only] if is_array(call.tokens.code(only)))
}

fn is_throwable(tokens: &Tokens, argument: &Span) -> bool {
    let code = tokens.code(argument);
    let name = code.split('(').next().filter(|_| code.starts_with("new ")).unwrap_or(code);
    let is_initials = code.len() <= 3 && (code.ends_with('e') || code.ends_with("ex")) && code != "age";
    name_words(name).last().is_some_and(|word| among(THROWABLES, word))
        || is_initials
        || is_declared_as(tokens, code, "Exception Throwable Error")
}

fn is_declared_as(tokens: &Tokens, name: &str, kinds: &str) -> bool {
    kinds.split(' ').any(|kind| tokens.source.contains(&format!("{kind} {name})")))
}

fn rust(call: &Call) -> Option<Counts> {
    let mut braces = placeholders::braces(&call.message);
    // A name is captured from the scope or given by name; `width$` may take an argument.
    braces.retain(|one| !matches!(one.takes, Takes::Name(_)));
    let is_plain = !call.message.contains('$')
        && !call.message.contains(":.*")
        && call.positional() == call.arguments.len();
    is_plain.then_some((in_turn(&braces)?, call.arguments.len()))
}
