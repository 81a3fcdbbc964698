//! A crate's modules as syntax trees, without their tests.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use quote::ToTokens;
use syn::{Attribute, Item, parse::Parser};

/// A module's path from its crate's root.
pub type ModulePath = Vec<String>;
pub type Modules = BTreeMap<ModulePath, Vec<Item>>;

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn core() -> Modules {
    read("src-tauri/core/src/lib.rs")
}

pub fn read(root: &str) -> Modules {
    let (root, mut modules) = (in_project(root), Modules::new());
    add(&mut modules, Vec::new(), parse(&root), root.parent().unwrap());
    modules
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
    syn::parse_file(&text).unwrap().items
}

fn add(modules: &mut Modules, path: ModulePath, mut items: Vec<Item>, folder: &Path) {
    items.retain(|item| !is_for_tests(item));
    for item in &mut items {
        match item {
            Item::Impl(block) => block.items.retain(|item| !is_for_tests(item)),
            Item::Mod(module) => {
                let (name, inner) = (module.ident.to_string(), folder.join(module.ident.to_string()));
                let file =
                    [inner.with_extension("rs"), inner.join("mod.rs")].into_iter().find(|file| file.exists());
                let items = module.content.take().map_or_else(|| parse(&file.unwrap()), |(_, items)| items);
                add(modules, [&path[..], &[name]].concat(), items, &inner);
            }
            _ => {}
        }
    }
    modules.insert(path, items);
}

/// Each of an item's attributes, as text without spaces: `cfg(test)`.
pub fn attributes(item: &impl ToTokens) -> Vec<String> {
    let leading = |input: syn::parse::ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<proc_macro2::TokenStream>().map(|_| attributes)
    };
    let text = |attribute: &Attribute| attribute.meta.to_token_stream().to_string().replace(' ', "");
    leading.parse2(item.to_token_stream()).unwrap().iter().map(text).collect()
}

fn is_for_tests(item: &impl ToTokens) -> bool {
    attributes(item)
        .iter()
        .any(|attribute| attribute == "cfg(test)" || attribute.starts_with("cfg(all(test,"))
}

/// Each name that a `use` brings in, or `*`, with the path that it stands for.
pub fn imports(tree: &syn::UseTree, before: &[String]) -> Vec<(String, Vec<String>)> {
    let with = |name: &syn::Ident| match name == "self" && !before.is_empty() {
        true => before.to_vec(),
        false => [before, &[name.to_string()]].concat(),
    };
    match tree {
        syn::UseTree::Path(path) => imports(&path.tree, &with(&path.ident)),
        syn::UseTree::Name(name) => vec![(with(&name.ident).pop().unwrap(), with(&name.ident))],
        syn::UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        syn::UseTree::Glob(_) => vec![("*".to_owned(), before.to_vec())],
        syn::UseTree::Group(group) => group.items.iter().flat_map(|tree| imports(tree, before)).collect(),
    }
}
