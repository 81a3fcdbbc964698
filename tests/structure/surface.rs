//! All that `hermes-core` exports is listed in `public-surface.txt`, and what was released stays.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use quote::ToTokens;
use syn::{Fields, ImplItem, Item, Visibility, visit_mut::VisitMut};

use crate::source::{self, ModulePath, Modules};

const FILE: &str = "src-tauri/core/public-surface.txt";
const ADDED: &str = "\n# Added since. `node scripts/desk.mjs types` writes these lines.\n";

/// Where something is defined: its module's path, then its name.
type Place = Vec<String>;

fn declared(item: &Item) -> Option<(String, &Visibility)> {
    let (name, visibility) = match item {
        Item::Const(it) => (&it.ident, &it.vis),
        Item::Enum(it) => (&it.ident, &it.vis),
        Item::Fn(it) => (&it.sig.ident, &it.vis),
        Item::Mod(it) => (&it.ident, &it.vis),
        Item::Static(it) => (&it.ident, &it.vis),
        Item::Struct(it) => (&it.ident, &it.vis),
        Item::Trait(it) => (&it.ident, &it.vis),
        Item::Type(it) => (&it.ident, &it.vis),
        _ => return None,
    };
    Some((name.to_string(), visibility))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// The names in `module`, or only its public ones, each with the path that it stands for there.
fn names(modules: &Modules, module: &[String], only_public: bool) -> Vec<(String, Vec<String>)> {
    let mut names = Vec::new();
    for item in modules.get(module).into_iter().flatten() {
        match (item, declared(item)) {
            (Item::Use(it), _) if is_public(&it.vis) || !only_public => {
                names.extend(source::imports(&it.tree, &[]))
            }
            (_, Some((name, visibility))) if is_public(visibility) || !only_public => {
                names.push((name.clone(), vec![name]))
            }
            _ => {}
        }
    }
    names
}

/// What `path` means in `module`; nothing if it is another crate's.
fn resolve(modules: &Modules, module: &[String], path: &[String]) -> Option<Place> {
    let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
    let is_here = modules.get(module)?.iter().filter_map(declared).any(|(name, _)| name == *first);
    let place = match first.as_str() {
        "crate" => Vec::new(),
        "self" => module.to_vec(),
        "super" => module[..module.len() - 1].to_vec(),
        _ if is_here => [module, std::slice::from_ref(first)].concat(),
        _ => names(modules, module, false).into_iter().find_map(|(name, target)| match name.as_str() {
            "*" if first.starts_with(char::is_uppercase) => {
                let other = resolve(modules, module, &target)?;
                let is_there = names(modules, &other, true).iter().any(|(name, _)| name == first);
                is_there.then(|| resolve(modules, &other, &path[..1]))?
            }
            _ => (name == *first && target[0] != *first).then(|| resolve(modules, module, &target))?,
        })?,
    };
    resolve(modules, &place, rest)
}

/// Every public path below `prefix`, with what it leads to.
fn add_exports(modules: &Modules, module: &[String], prefix: &str, exports: &mut BTreeMap<String, Place>) {
    for (name, path) in names(modules, module, true) {
        let place = resolve(modules, module, &path).unwrap_or_else(|| panic!("{prefix}{name} is not ours"));
        if name == "*" {
            add_exports(modules, &place, prefix, exports);
            continue;
        }
        if modules.contains_key(&place) {
            add_exports(modules, &place, &format!("{prefix}{name}::"), exports);
        }
        exports.insert(format!("{prefix}{name}"), place);
    }
}

/// Writes signatures so that neither an import, a parameter's name nor a renamed type changes them.
struct Wording<'a> {
    modules: &'a Modules,
    module: &'a ModulePath,
    public_names: &'a BTreeMap<Place, String>,
}

impl Wording<'_> {
    fn place(&self, path: &syn::Path) -> Option<Place> {
        let path: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        resolve(self.modules, self.module, &path)
    }

    fn of<T: Clone + ToTokens>(&mut self, node: &T, visit: fn(&mut Self, &mut T)) -> String {
        let mut node = node.clone();
        visit(self, &mut node);
        let tight = [
            (" < ", "<"),
            (" >", ">"),
            (" ,", ","),
            (" :", ":"),
            ("& ", "&"),
            (" (", "("),
            (",)", ")"),
            ("_: ", ""),
            ("->(", "-> ("),
        ];
        tight
            .iter()
            .fold(node.to_token_stream().to_string(), |text, (loose, tight)| text.replace(loose, tight))
    }

    fn fields(&mut self, fields: &Fields, only_public: bool) -> Vec<String> {
        let shown = fields.iter().enumerate().filter(|(_, field)| is_public(&field.vis) || !only_public);
        shown
            .map(|(at, field)| {
                let name = field.ident.as_ref().map_or(at.to_string(), ToString::to_string);
                format!("{name}: {}", self.of(&field.ty, Self::visit_type_mut))
            })
            .collect()
    }

    /// A program may construct or match a type whole only while its count of members stays.
    fn describe(&mut self, path: &str, item: &Item) -> Vec<String> {
        let may_grow = source::attributes(item).iter().any(|it| it == "non_exhaustive")
            || (path.starts_with("settings::") && path.ends_with("Settings"));
        let count = |count: usize| if may_grow { String::new() } else { format!(" of exactly {count}") };
        let (what, members) = match item {
            Item::Struct(it) => {
                let fields = self.fields(&it.fields, true);
                let is_open = fields.len() == it.fields.len();
                (format!("struct{}", if is_open { count(fields.len()) } else { String::new() }), fields)
            }
            Item::Enum(it) => {
                let variant = |it: &syn::Variant| {
                    format!("{}({})", it.ident, self.fields(&it.fields, false).join(", "))
                };
                (format!("enum{}", count(it.variants.len())), it.variants.iter().map(variant).collect())
            }
            Item::Trait(it) => {
                let methods = it
                    .items
                    .iter()
                    .filter_map(|item| if let syn::TraitItem::Fn(it) = item { Some(it) } else { None });
                let required = count(methods.clone().filter(|method| method.default.is_none()).count());
                (
                    format!("trait{required}"),
                    methods.map(|it| self.of(&it.sig, Self::visit_signature_mut)).collect(),
                )
            }
            Item::Fn(it) => (self.of(&it.sig, Self::visit_signature_mut), Vec::new()),
            Item::Const(it) => (format!("const {}", self.of(&*it.ty, Self::visit_type_mut)), Vec::new()),
            Item::Static(it) => (format!("static {}", self.of(&*it.ty, Self::visit_type_mut)), Vec::new()),
            Item::Type(it) => (format!("type {}", self.of(&*it.ty, Self::visit_type_mut)), Vec::new()),
            _ => ("module".to_owned(), Vec::new()),
        };
        let derives = source::attributes(item)
            .into_iter()
            .filter_map(|it| Some(it.strip_prefix("derive(")?.replace(')', "")));
        let derives = derives.map(|list| {
            format!(
                "derives {}",
                Vec::from_iter(list.split(',').flat_map(|it| it.rsplit(':').next())).join(" ").trim()
            )
        });
        std::iter::once(what).chain(members).chain(derives).collect()
    }

    fn methods(&mut self, block: &syn::ItemImpl) -> Vec<String> {
        if let Some((_, name, _)) = &block.trait_ {
            let is_private = self.place(name).is_some_and(|place| !self.public_names.contains_key(&place));
            return Vec::from_iter(
                (!is_private).then(|| format!("impl {}", self.of(name, Self::visit_path_mut))),
            );
        }
        let member = |item: &ImplItem| match item {
            ImplItem::Fn(it) if is_public(&it.vis) => Some(self.of(&it.sig, Self::visit_signature_mut)),
            ImplItem::Const(it) if is_public(&it.vis) => {
                Some(format!("const {}: {}", it.ident, self.of(&it.ty, Self::visit_type_mut)))
            }
            _ => None,
        };
        block.items.iter().filter_map(member).collect()
    }
}

impl VisitMut for Wording<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let mut last = path.segments.last().unwrap().clone();
        if let Some(name) = self.place(path).and_then(|place| self.public_names.get(&place)) {
            last.ident = syn::Ident::new(name, last.ident.span());
        }
        self.visit_path_segment_mut(&mut last);
        *path = last.into();
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        *pattern = syn::parse_quote!(_);
    }

    fn visit_receiver_mut(&mut self, receiver: &mut syn::Receiver) {
        receiver.mutability = receiver.mutability.filter(|_| receiver.reference.is_some());
    }
}

fn surface() -> BTreeSet<String> {
    let (modules, mut exports) = (source::core(), BTreeMap::new());
    add_exports(&modules, &[], "", &mut exports);
    // Of two names for one type, the alias is the released one.
    let mut by_age = Vec::from_iter(
        exports.iter().map(|(path, place)| (place.clone(), path.rsplit(':').next().unwrap().to_owned())),
    );
    by_age.sort_by_key(|(place, name)| place.last() != Some(name));
    let public_names = BTreeMap::from_iter(by_age);

    let mut lines = BTreeSet::new();
    for (module, items) in &modules {
        let mut wording = Wording { modules: &modules, module, public_names: &public_names };
        for item in items {
            let place = match (item, declared(item)) {
                (Item::Impl(block), _) if let syn::Type::Path(it) = &*block.self_ty => {
                    wording.place(&it.path)
                }
                (_, declared) => declared.map(|(name, _)| [&module[..], &[name]].concat()),
            };
            for (path, _) in exports.iter().filter(|(_, target)| Some(*target) == place.as_ref()) {
                let facts = if let Item::Impl(block) = item {
                    wording.methods(block)
                } else {
                    wording.describe(path, item)
                };
                lines
                    .extend(facts.into_iter().map(|fact| format!("{path}  {}", fact.trim_end_matches("()"))));
            }
        }
    }
    lines
}

/// The released lines, and the whole file as it should be now.
fn listing(surface: &BTreeSet<String>) -> (Vec<String>, String) {
    let file = fs::read_to_string(source::in_project(FILE)).unwrap();
    let head = file.split_once(ADDED).unwrap().0;
    let released: Vec<String> =
        head.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect();
    let added: String =
        surface.iter().filter(|line| !released.contains(line)).flat_map(|line| [line, "\n"]).collect();
    (released, format!("{head}{ADDED}{added}"))
}

#[test]
fn all_that_was_released_is_still_there() {
    let surface = surface();
    let (released, _) = listing(&surface);
    let holds = |line: &String| match line.split_once("  derives ") {
        Some((path, traits)) => traits.split(' ').all(|wanted| {
            let facts = surface.iter().filter_map(|line| line.strip_prefix(path)?.strip_prefix("  "));
            let mut traits =
                facts.filter_map(|fact| fact.strip_prefix("derives ").or(fact.strip_prefix("impl ")));
            traits.any(|list| list.split([' ', '<']).any(|name| name == wanted))
        }),
        None => surface.contains(line),
    };
    assert!(released.len() > 1000);
    assert_eq!(Vec::from_iter(released.iter().filter(|line| !holds(line))), Vec::<&String>::new());
}

#[test]
fn a_new_type_may_grow() {
    let surface = surface();
    let (released, _) = listing(&surface);
    let is_renamed =
        |line: &str| line.starts_with("research::EventKind ") || line.starts_with("settings::Depth ");
    let closed =
        surface.iter().filter(|line| line.contains("struct of exactly") || line.contains("enum of exactly"));
    let new = closed.filter(|line| !released.contains(line) && !is_renamed(line));
    assert_eq!(Vec::from_iter(new), Vec::<&String>::new(), "make each #[non_exhaustive]");
}

/// CI fails if this changes the file, as for the TypeScript types.
#[test]
fn export_bindings_of_the_surface() {
    fs::write(source::in_project(FILE), listing(&surface()).1).unwrap();
}
