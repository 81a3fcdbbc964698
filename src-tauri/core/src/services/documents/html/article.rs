//! Finds a page's article and clears it of the site around it. Readability says where the article is, but drops
//! tables, lists and sections of manuals, so the text is taken from the page itself. Sizes are `blocks::weight`.

use std::collections::HashSet;

use dom_query::{Document as Page, NodeId, NodeRef};
use dom_smoothie::{Config, Readability};

use super::writer::{heading_level, is_block, name};
use crate::services::documents::blocks::weight;

const MOST_ELEMENTS: usize = 50_000;
/// With less text in links around its article, a page is a plain document and is read whole.
const FEWEST_SITE_LINKS: usize = 30;
const SHORTEST_ARTICLE: usize = 100;
const SHORTEST_SENTENCE: usize = 40;
const SHORTEST_HEADLINE: usize = 15;
const LONGEST_TEASER: usize = 700;
/// Words in a class that name something other than the article.
const FURNITURE: &str = "ad ads advert advertisement bio breadcrumb breadcrumbs byline caption comment comments \
    consent cookie copyright credit disqus footer gallery modal nav navbar navigation newsletter pager pagination \
    popular popup promo recommend recommended related share sharing sidebar signup social sponsored subscribe tags \
    toolbar trending video";

/// An element, and how much text of each kind is in it.
struct Part<'a> {
    node: NodeRef<'a>,
    name: String,
    parts: Vec<Part<'a>>,
    all: usize,
    linked: usize,
    /// In blocks that hold sentences or code.
    prose: usize,
    has_code: bool,
    has_table: bool,
    /// One of a row of headlines that lead to other pages, each with its picture or summary.
    is_teaser: bool,
}

/// The text so far of the nearest block.
#[derive(Default)]
struct Paragraph {
    all: usize,
    linked: usize,
    is_punctuated: bool,
}

/// The element that holds the article, with what does not belong to it removed from the page.
pub(super) fn find<'a>(page: &'a Page, body: NodeRef<'a>) -> NodeRef<'a> {
    let whole = Part::measure(body, false, &mut Paragraph::default());
    let path = whole.path_to(&readable_text(page, &whole));
    let article = widened(&path);
    if article.all < SHORTEST_ARTICLE {
        return body;
    }
    if whole.linked - article.linked < FEWEST_SITE_LINKS && whole.linked * 20 < whole.all {
        return body;
    }
    let mut strays = Vec::new();
    article.collect_strays(article, &mut strays);
    // If most of it looks like furniture, that is what the page is about: a thread, an index or a list of reviews.
    if strays.iter().map(|stray| stray.all).sum::<usize>() * 10 < article.all * 6 {
        strays.iter().for_each(|stray| stray.node.remove_from_parent());
    }
    article.node
}

/// The text nodes that Readability keeps, once the teasers that would outweigh a short article are out of its way.
/// Where it finds nothing, the page is read whole.
fn readable_text(page: &Page, whole: &Part) -> HashSet<NodeId> {
    let copy = page.clone();
    let mut pending = vec![whole];
    while let Some(part) = pending.pop() {
        if part.is_teaser {
            NodeRef::new(part.node.id, &copy.tree).remove_from_parent();
        } else {
            pending.extend(&part.parts);
        }
    }
    let config = Config { max_elements_to_parse: MOST_ELEMENTS, ..Config::default() };
    let Ok(mut reader) = Readability::with_document(copy, None, Some(config)) else { return HashSet::new() };
    if reader.parse().is_err() {
        return HashSet::new();
    }
    let is_unlinked_text =
        |node: &NodeRef| node.is_text() && !node.ancestors_it(Some(3)).any(|above| above.has_name("a"));
    let kept = reader.doc.select("#readability-page-1");
    kept.nodes()
        .iter()
        .flat_map(NodeRef::descendants_it)
        .filter(is_unlinked_text)
        .map(|text| text.id)
        .collect()
}

/// The end of `path`, or a part above it if more of the same text stands there: further sections, paragraphs, code
/// or tables.
fn widened<'p, 'a>(path: &[&'p Part<'a>]) -> &'p Part<'a> {
    let mut article = path[path.len() - 1];
    for pair in path.windows(2).rev() {
        let (parent, child) = (pair[0], pair[1]);
        let continues = |other: &&Part| {
            let is_twin = other.name == child.name
                && other.name != "article"
                && other.node.class() == child.node.class();
            let is_text = (is_twin && other.prose * 2 > other.all) || (other.name == "p" && other.prose > 0);
            let is_content = other.linked * 4 < other.all && !other.is_furniture() && !other.is_teaser;
            other.node.id != child.node.id && is_content && (is_text || other.has_code || other.has_table)
        };
        let more: Vec<&Part> = parent.parts.iter().filter(continues).collect();
        let has_figures = more.iter().any(|other| other.has_table);
        let gained: usize = more.iter().map(|other| other.all).sum();
        // However short beside the rest, as is the opening of a long changelog.
        let brings_little_else = gained * 2 > (parent.all - parent.linked) - (article.all - article.linked);
        if gained * 10 > article.all || brings_little_else || (has_figures && std::ptr::eq(child, article)) {
            article = parent;
        }
    }
    article
}

impl<'a> Part<'a> {
    fn measure(node: NodeRef<'a>, in_link: bool, around: &mut Paragraph) -> Self {
        let name = name(&node);
        let in_link = in_link || (name == "a" && node.has_attr("href"));
        let (is_block, has_code, has_table) = (is_block(&name), name == "pre", name == "th");
        let mut part = Self {
            node,
            name,
            parts: Vec::new(),
            all: 0,
            linked: 0,
            prose: 0,
            has_code,
            has_table,
            is_teaser: false,
        };
        let mut own = Paragraph::default();
        let paragraph = if is_block { &mut own } else { around };
        for child in node.children_it(false) {
            if child.is_text() {
                let text = child.text();
                let (all, linked) = (weight(&text), if in_link { weight(&text) } else { 0 });
                (part.all, part.linked) = (part.all + all, part.linked + linked);
                (paragraph.all, paragraph.linked) = (paragraph.all + all, paragraph.linked + linked);
                paragraph.is_punctuated |= !in_link && is_punctuated(&text);
            } else if child.is_element() {
                let inner = Self::measure(child, in_link, paragraph);
                (part.all, part.linked) = (part.all + inner.all, part.linked + inner.linked);
                part.prose += inner.prose;
                part.has_code |= inner.has_code;
                part.has_table |= inner.has_table;
                part.parts.push(inner);
            }
        }
        let has_own_words = own.linked * 2 <= own.all || own.all - own.linked >= 2 * SHORTEST_SENTENCE;
        if has_code || (own.is_punctuated && own.all >= SHORTEST_SENTENCE && has_own_words) {
            part.prose += own.all;
        }
        if part.parts.len() >= 3 {
            let teasers: Vec<bool> = part.parts.iter().map(Self::has_headline).collect();
            if teasers.iter().filter(|is_teaser| **is_teaser).count() >= 3 {
                part.parts.iter_mut().zip(teasers).for_each(|(inner, is_teaser)| inner.is_teaser = is_teaser);
            }
        }
        part
    }

    /// A short item with a link elsewhere that is its heading, or that its picture leads to as well.
    fn has_headline(&self) -> bool {
        let is_item = ["li", "div", "article", "section", "dl"].contains(&self.name.as_str());
        if !is_item || self.all > LONGEST_TEASER || self.linked < SHORTEST_HEADLINE {
            return false;
        }
        let leads_away = |link: &NodeRef| link.attr("href").is_some_and(|address| !address.starts_with('#'));
        let links: Vec<NodeRef> = self.node.descendants_it().filter(leads_away).collect();
        let pictures = links.iter().filter(|link| link.descendants_it().any(|inner| inner.has_name("img")));
        let pictured: Vec<_> = pictures.map(|link| link.attr("href")).collect();
        links.iter().any(|link| {
            let size = weight(&link.text());
            let fills =
                |above: NodeRef| heading_level(&name(&above)).is_some() && weight(&above.text()) == size;
            size >= SHORTEST_HEADLINE
                && (pictured.contains(&link.attr("href")) || link.ancestors_it(Some(2)).any(fills))
        })
    }

    /// From this part down to the smallest container of nearly all the `kept` text.
    fn path_to(&self, kept: &HashSet<NodeId>) -> Vec<&Self> {
        let share = |part: &Self| -> usize {
            part.node
                .descendants_it()
                .filter(|text| kept.contains(&text.id))
                .map(|text| weight(&text.text()))
                .sum()
        };
        let (total, mut path, mut last) = (share(self), vec![self], self);
        let is_container =
            |part: &&Self| !["p", "pre", "ul", "ol", "dl", "blockquote"].contains(&part.name.as_str());
        while let Some(inner) =
            last.parts.iter().filter(is_container).find(|part| total > 0 && share(part) * 100 >= total * 85)
        {
            if inner.name == "table" && super::writer::holds_data(&inner.node) {
                break;
            }
            path.push(inner);
            last = inner;
        }
        path
    }

    fn is_furniture(&self) -> bool {
        let mut words = String::new();
        for c in self.node.attr_or("class", "").chars() {
            if c.is_ascii_uppercase() && words.ends_with(|c: char| c.is_ascii_lowercase()) {
                words.push(' ');
            }
            words.push(c);
        }
        let is_listed = |word: &str| FURNITURE.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
        words.split(|c: char| !c.is_ascii_alphabetic()).any(is_listed)
    }

    fn collect_strays<'p>(&'p self, article: &Self, strays: &mut Vec<&'p Self>) {
        for part in &self.parts {
            let name = part.name.as_str();
            if ["pre", "code", "table", "sup"].contains(&name) || heading_level(name).is_some() {
                continue;
            }
            // In a manual, a list of links is content too.
            let is_links = is_block(name)
                && !["li", "dt", "dd"].contains(&name)
                && !article.has_code
                && part.prose == 0
                && part.linked * 10 > part.all * 6;
            let is_stray = is_links
                || part.is_teaser
                || ((name == "figcaption" || part.is_furniture())
                    && !part.is_numbered_caption()
                    && !part.is_boxed_text());
            if is_stray && !part.has_code && !part.has_table && part.all * 2 < article.all {
                strays.push(part);
            } else {
                part.collect_strays(article, strays);
            }
        }
    }

    /// Within an article, a sidebar of paragraphs is a box of the author's, as books and manuals have them.
    fn is_boxed_text(&self) -> bool {
        self.node.has_class("sidebar") && self.prose * 2 > self.all && self.linked * 4 < self.all
    }

    /// That of a numbered figure or table says what it shows. That of a photograph names who took it.
    fn is_numbered_caption(&self) -> bool {
        let text = self.node.text().trim_start().to_lowercase();
        let rest = ["figure", "fig.", "table", "listing", "chart", "图", "表"]
            .iter()
            .find_map(|word| text.strip_prefix(word));
        rest.is_some_and(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    }
}

fn is_punctuated(text: &str) -> bool {
    text.contains(['。', '，', '！', '？', '；'])
        || text.split_whitespace().any(|word| word.ends_with(['.', ',', '!', '?', ';']))
}
