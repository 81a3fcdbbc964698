//! The core's arrows point one way, and its tests are laid out one way.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

use crate::source;

/// A module may use those of earlier lines, and none of its own line.
const LAYERS: &[&[&str]] = &[
    &["clock", "navigation", "redact", "sync", "text"],
    &["locale"],
    &["error"],
    &["encoding"],
    &["store"],
    &["log", "settings"],
    &["context"],
    &["services"],
    &["devices", "jobs", "outbox"],
    &["memo", "research", "review"],
    &["data_folder"],
    &["desk"],
    &["schedules"],
    &["overview"],
    &["background"],
    &["api"],
];

/// The first names of all paths in `tokens` that start at the crate's root, from a module `depth` deep.
fn names_at_root(tokens: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let mut ups = 0;
    for token in tokens {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ':' => {}
            TokenTree::Ident(word) if word == "crate" => ups = depth,
            TokenTree::Ident(word) if word == "super" => ups += 1,
            token => {
                match token {
                    TokenTree::Ident(name) if ups == depth => drop(names.insert(name.to_string())),
                    TokenTree::Group(list) if ups == depth => {
                        let list: Vec<String> =
                            list.stream().into_iter().map(|token| token.to_string()).collect();
                        names.extend(
                            list.split(|token| token == ",").filter_map(|path| path.first().cloned()),
                        );
                    }
                    TokenTree::Group(group) => names_at_root(group.stream(), depth, names),
                    _ => {}
                }
                ups = 0;
            }
        }
    }
}

#[test]
fn a_module_uses_only_the_layers_below_it() {
    let modules = source::core();
    let mut homes = BTreeMap::new();
    for item in &modules[&Vec::new()] {
        if let Item::Use(export) = item {
            homes.extend(
                source::imports(&export.tree, &[]).into_iter().map(|(name, path)| (name, path[0].clone())),
            );
        }
    }
    let layer = |name: &str| {
        let found = LAYERS.iter().position(|layer| layer.contains(&name));
        found.unwrap_or_else(|| panic!("give {name} a layer"))
    };
    let (mut arrows, mut wrong) = (0, Vec::new());
    for (path, items) in modules.iter().filter(|(path, _)| !path.is_empty()) {
        let mut names = BTreeSet::new();
        items.iter().for_each(|item| names_at_root(item.to_token_stream(), path.len(), &mut names));
        for used in names.iter().map(|name| homes.get(name).unwrap_or(name)).filter(|used| **used != path[0])
        {
            arrows += 1;
            if layer(used) >= layer(&path[0]) {
                wrong.push(format!("{} uses {used}", path.join("::")));
            }
        }
    }
    assert!(arrows > 100, "only {arrows} arrows were seen");
    assert_eq!(wrong, Vec::<String>::new());
}

#[test]
fn a_test_stands_in_a_tests_module() {
    let is_test =
        |item: &Item| source::attributes(item).iter().any(|it| it == "test" || it.starts_with("tokio::test"));
    let modules = source::core();
    let bare: Vec<String> = modules
        .iter()
        .filter(|(_, items)| items.iter().any(is_test))
        .map(|(path, _)| path.join("::"))
        .collect();
    assert_eq!(bare, Vec::<String>::new());
}
