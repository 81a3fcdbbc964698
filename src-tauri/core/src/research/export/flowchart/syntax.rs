//! Reads boxes and links. Colours and clicks are passed over, and anything else, such as a subgraph, is refused.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Outline;

/// Of boxes, and of links.
const MOST: usize = 100;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:graph|flowchart)\b *(TD|TB|BT|LR|RL)?"));
static PASSED_OVER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[\s;]+|%%.*|(?:style|classDef|class|linkStyle|click) .*)+"));
static BOX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^[ \t]*(\w+(?:[.-]\w+)*) *(?:([\[({]+) *(?:"([^"]*)"|([^\])}"\n]*)) *[\])}]+)?(?::::\w+)?( *&)?"#,
    )
});
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^ *(<)?(?:(?:--|==|-\.)([^-=.>|\n][^>\n]*?))?(-{2,}|={2,}|-?\.+-)(>)? *(?:\|([^|\n]*)\|)?")
});

pub(super) struct Node {
    name: String,
    pub text: String,
    pub outline: Outline,
}

pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub text: String,
    pub dashed: bool,
    pub arrows: [bool; 2],
}

#[derive(Default)]
pub(super) struct Graph {
    pub sideways: bool,
    pub backwards: bool,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

fn take<'a>(pattern: &Regex, rest: &mut &'a str) -> Option<Captures<'a>> {
    let text = *rest;
    let found = pattern.captures(text)?;
    *rest = &text[found[0].len()..];
    Some(found)
}

fn group<'a>(found: &Captures<'a>, number: usize) -> &'a str {
    found.get(number).map_or("", |group| group.as_str())
}

pub(super) fn parse(mut rest: &str) -> Option<Graph> {
    let direction = group(&take(&HEADER, &mut rest)?, 1);
    let (sideways, backwards) = (matches!(direction, "LR" | "RL"), matches!(direction, "BT" | "RL"));
    let mut graph = Graph { sideways, backwards, ..Graph::default() };
    while !rest.is_empty() {
        // Statements are set apart, so `subgraph Name` is not read as two boxes.
        take(&PASSED_OVER, &mut rest).filter(|gap| gap[0].contains(['\n', ';']) || rest.is_empty())?;
        if rest.is_empty() {
            break;
        }
        let mut before = graph.boxes(&mut rest)?;
        while let Some(link) = take(&LINK, &mut rest) {
            let after = graph.boxes(&mut rest)?;
            let text = [group(&link, 2), group(&link, 5)].concat().trim().trim_matches('"').to_owned();
            let (dashed, arrows) = (link[3].contains('.'), [1, 4].map(|arrow| link.get(arrow).is_some()));
            for (&from, &to) in before.iter().flat_map(|from| after.iter().map(move |to| (from, to))) {
                if from == to || graph.links.len() == MOST {
                    return None;
                }
                graph.links.push(Link { from, to, text: text.clone(), dashed, arrows });
            }
            before = after;
        }
    }
    (!graph.nodes.is_empty()).then_some(graph)
}

impl Graph {
    /// One box, or several joined by `&`.
    fn boxes(&mut self, rest: &mut &str) -> Option<Vec<usize>> {
        let mut indices = Vec::new();
        loop {
            let found = take(&BOX, rest).filter(|_| self.nodes.len() < MOST)?;
            let name = &found[1];
            let index = self.nodes.iter().position(|node| node.name == name).unwrap_or(self.nodes.len());
            if index == self.nodes.len() {
                self.nodes.push(Node {
                    name: name.to_owned(),
                    text: name.to_owned(),
                    outline: Outline::Square,
                });
            }
            if let Some(opening) = group(&found, 2).chars().next() {
                self.nodes[index].text = [group(&found, 3), group(&found, 4)].concat();
                self.nodes[index].outline = match opening {
                    '(' => Outline::Round,
                    '{' => Outline::Diamond,
                    _ => Outline::Square,
                };
            }
            indices.push(index);
            if found.get(5).is_none() {
                return Some(indices);
            }
        }
    }
}
