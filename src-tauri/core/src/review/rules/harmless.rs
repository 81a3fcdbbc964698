//! Values under a password's name that are no leak: ciphertext, and the password of a service that CI starts and
//! throws away. They are still masked.

use super::{among, has_word};

/// Of SOPS, ejson, dotenvx, Vault's transit engine, AWS KMS and hashed passwords.
const CIPHERTEXT: [&str; 9] =
    ["ENC[", "EJ[", "encrypted:", "vault:v", "AQICAH", "AQECAH", "pbkdf2", "scrypt:", "SCRAM-SHA"];
const CI_FILES: [&str; 11] = [
    ".github/workflows/",
    ".gitlab-ci",
    ".circleci/",
    ".travis.yml",
    "azure-pipelines",
    "appveyor.yml",
    ".drone.yml",
    ".woodpecker",
    "bitbucket-pipelines",
    ".buildkite/",
    "Jenkinsfile",
];
/// Variables by which a database's image is told the password to create.
const CREATES: &str = "POSTGRES_PASSWORD MYSQL_ROOT_PASSWORD MYSQL_PASSWORD MARIADB_ROOT_PASSWORD MARIADB_PASSWORD \
                       SA_PASSWORD MSSQL_SA_PASSWORD MONGO_INITDB_ROOT_PASSWORD ORACLE_PASSWORD ORACLE_PWD \
                       RABBITMQ_DEFAULT_PASS MINIO_ROOT_PASSWORD";
/// How far above a line its parents are looked for.
const REACH: usize = 200;

/// `value` stands on the line `at` of `lines`, after `before`.
pub(super) fn is_harmless(path: &str, lines: &[&str], at: usize, before: &str, value: &str) -> bool {
    is_encrypted(lines, at, before, value) || (is_ci(path) && is_thrown_away(lines, value))
}

fn is_encrypted(lines: &[&str], at: usize, before: &str, value: &str) -> bool {
    const SAYS_SO: &str = "encrypted ciphertext sealed";
    // A sealed secret starts with the length of its RSA block, and so can be told in a hunk without its heading.
    let is_sealed = value.starts_with("Ag") && value.len() > 340;
    let name = before
        .rsplit(|c: char| c.is_whitespace() || c == ',')
        .find(|word| word.contains(char::is_alphabetic));
    is_sealed
        || CIPHERTEXT.iter().any(|start| value.starts_with(start))
        || (value.len() >= 24
            && name.into_iter().chain(parents(lines, at).take(1)).any(|it| has_word(it, SAYS_SO)))
}

fn is_ci(path: &str) -> bool {
    CI_FILES.iter().any(|mark| path.contains(mark)) || (has_word(path, "compose") && has_word(path, "ci"))
}

/// Whether the file gives `value` to a service of its own, or uses it on one.
fn is_thrown_away(lines: &[&str], value: &str) -> bool {
    let starts_service = |at: usize| {
        let mut names = lines[at].split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let above: Vec<&str> = parents(lines, at).collect();
        // A service's `credentials` are those of the registry that its image comes from.
        names.any(|name| among(CREATES, name))
            || (above.contains(&"services:") && !above.contains(&"credentials:"))
            || ["localhost", "127.0.0.1"].iter().any(|host| lines[at].contains(host))
    };
    (0..lines.len()).filter(|at| lines[*at].contains(value)).any(starts_service)
}

/// The lines that the line `at` is indented under, the nearest first.
fn parents<'a>(lines: &[&'a str], at: usize) -> impl Iterator<Item = &'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut least = indent(lines[at]);
    lines[..at].iter().rev().take(REACH).copied().filter_map(move |line| {
        let is_parent = !line.trim().is_empty() && indent(line) < least;
        least = if is_parent { indent(line) } else { least };
        is_parent.then(|| line.trim())
    })
}
