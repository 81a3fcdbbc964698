//! Each locale key that Rust names exists. The compiler does the same for the interface.

use std::{collections::BTreeSet, fs};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use serde_json::{Map, Value};
use syn::Item;

use crate::source;

const FILE_ENDINGS: [&str; 8] = [".com", ".css", ".db", ".html", ".ics", ".json", ".md", ".yml"];

fn add_strings(tokens: TokenStream, strings: &mut BTreeSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => add_strings(group.stream(), strings),
            TokenTree::Literal(literal) => {
                if let syn::Lit::Str(text) = syn::Lit::new(literal) {
                    strings.insert(text.value());
                }
            }
            _ => {}
        }
    }
}

fn keys() -> BTreeSet<String> {
    let read = |file: fs::DirEntry| -> Map<String, Value> {
        serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap()
    };
    let files = fs::read_dir(source::in_project("locales/en")).unwrap();
    files.flat_map(|file| read(file.unwrap())).map(|(key, _)| key).collect()
}

#[test]
fn every_text_that_looks_like_a_key_is_one() {
    let (mut strings, mut settings) = (BTreeSet::new(), BTreeSet::new());
    let crates = ["src-tauri/core/src/lib.rs", "src-tauri/cli/src/main.rs", "src-tauri/src/main.rs"];
    for (path, items) in crates.into_iter().flat_map(source::read) {
        for item in items {
            match (path.join("::").as_str(), &item) {
                ("settings::keys", _) => add_strings(item.to_token_stream(), &mut settings),
                (_, Item::Struct(section)) if path.first().is_some_and(|top| top == "settings") => {
                    let name = section.ident.to_string().replace("Settings", "").to_lowercase();
                    settings.extend(
                        section.fields.iter().flat_map(|it| &it.ident).map(|it| format!("{name}.{it}")),
                    );
                }
                // The gateway names its events with dots.
                ("services::hermes::watch", _) => {}
                _ => add_strings(item.to_token_stream(), &mut strings),
            }
        }
    }
    let keys = keys();
    let areas: BTreeSet<&str> = keys.iter().map(|key| key.split('.').next().unwrap()).collect();
    // What `format!` fills in is not known here, so such a key counts up to its first brace.
    let named: Vec<(&str, bool)> = strings
        .iter()
        .map(|text| text.split_once('{').map_or((text.as_str(), false), |(start, _)| (start, true)))
        .filter(|(text, _)| text.split_once('.').is_some_and(|(area, _)| areas.contains(area)))
        .filter(|(text, _)| {
            text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "._".contains(c))
        })
        .filter(|(text, _)| !FILE_ENDINGS.iter().any(|ending| text.ends_with(ending)))
        .collect();
    let exists = |&(text, is_start): &(&str, bool)| {
        keys.iter().chain(&settings).any(|key| if is_start { key.starts_with(text) } else { key == text })
    };
    assert!(named.len() > 100, "only {} keys were seen", named.len());
    assert_eq!(Vec::from_iter(named.iter().filter(|key| !exists(key))), Vec::<&(&str, bool)>::new());
}
