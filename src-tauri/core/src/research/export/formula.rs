//! A formula as a tree of MathML. The library's markup is read back and checked, since it leaves some text unescaped.

use dom_query::NodeRef;
use pulldown_latex::{Parser, RenderConfig, Storage, config::DisplayMode, push_mathml};

use super::html::escape;

const ELEMENTS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd";
const ATTRIBUTES: &str = "display class mathvariant stretchy symmetric minsize maxsize largeop movablelimits \
                          linethickness width displaystyle scriptlevel";
const DEEPEST: usize = 60;

pub(super) struct Node {
    pub name: &'static str,
    attributes: Vec<(&'static str, String)>,
    /// Only an element without children has any.
    pub text: String,
    pub children: Vec<Node>,
}

impl Node {
    /// `formula` comes with its delimiters. Gives nothing for TeX that the library does not know.
    pub(super) fn parse(formula: &str) -> Option<Self> {
        let is_display = formula.starts_with("$$") || formula.starts_with("\\[");
        let width = if is_display || formula.starts_with('\\') { 2 } else { 1 };
        let tex = formula.get(width..formula.len().checked_sub(width)?)?;
        let display_mode = if is_display { DisplayMode::Block } else { DisplayMode::Inline };
        let (storage, mut markup) = (Storage::new(), String::new());
        let events = Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok()?;
        let events = events.into_iter().map(Ok::<_, std::convert::Infallible>);
        push_mathml(&mut markup, events, RenderConfig { display_mode, ..RenderConfig::default() }).ok()?;
        let page = dom_query::Document::from(markup);
        let body = page.select("body > *");
        let [math] = body.nodes() else { return None };
        Self::read(math, 0)
    }

    fn read(element: &NodeRef<'_>, depth: usize) -> Option<Self> {
        let name = element.node_name().filter(|_| depth < DEEPEST)?;
        let children: Vec<Self> = element
            .element_children()
            .iter()
            .map(|child| Self::read(child, depth + 1))
            .collect::<Option<_>>()?;
        let attribute = |name: &'static str| Some((name, element.attr(name)?.to_string()));
        Some(Self {
            name: ELEMENTS.split(' ').find(|known| *known == &*name)?,
            attributes: ATTRIBUTES.split(' ').filter_map(attribute).collect(),
            text: if children.is_empty() { without_escapes(&element.text()) } else { String::new() },
            children,
        })
    }

    pub(super) fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value.as_str())
    }

    pub(super) fn mathml(&self) -> String {
        let attributes: String =
            self.attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value))).collect();
        let children: String = self.children.iter().map(Self::mathml).collect();
        format!("<{0}{attributes}>{1}{children}</{0}>", self.name, escape(&self.text))
    }
}

/// The library leaves the backslash in `\text{50\%}`.
fn without_escapes(text: &str) -> String {
    "%$&#_{} "
        .chars()
        .fold(text.to_owned(), |text, sign| text.replace(&format!("\\{sign}"), &sign.to_string()))
}
