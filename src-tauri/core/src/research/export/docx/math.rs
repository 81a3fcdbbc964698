//! A formula as Word's own equation (OMML), which can be edited there.

use crate::research::export::{formula::Node, html::escape};

const NAMESPACE: &str = "xmlns:m=\"http://schemas.openxmlformats.org/officeDocument/2006/math\"";
const LARGE_OPERATORS: &str = "∑∏∐∫∬∭∮⋀⋁⋂⋃";
const OPERATORS: &str = "+−=<>≤≥≈≠×⋅∗±÷∈→";
/// Each accent as it stands alone, and as it combines with a letter.
const ACCENTS: [(&str, char); 6] = [
    ("^ˆ", '\u{302}'),
    ("~˜", '\u{303}'),
    ("‾¯", '\u{305}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("→", '\u{20d7}'),
];

pub(super) fn equation(math: &Node) -> String {
    let content = row(&math.children);
    match math.attribute("display") {
        "block" => format!("<m:oMathPara {NAMESPACE}><m:oMath>{content}</m:oMath></m:oMathPara>"),
        _ => format!("<m:oMath {NAMESPACE}>{content}</m:oMath>"),
    }
}

fn tag(name: &str, content: &str) -> String {
    format!("<m:{name}>{content}</m:{name}>")
}

fn value(name: &str, value: &str) -> String {
    format!("<m:{name} m:val=\"{}\"/>", escape(value))
}

fn run(text: &str, properties: &str) -> String {
    let font = "<w:rPr><w:rFonts w:ascii=\"Cambria Math\" w:hAnsi=\"Cambria Math\"/></w:rPr>";
    format!("<m:r>{}{font}<m:t xml:space=\"preserve\">{}</m:t></m:r>", tag("rPr", properties), escape(text))
}

/// In Word a sum or an integral holds what it applies to, here all up to the next relation.
fn row(nodes: &[Node]) -> String {
    let (mut xml, mut rest) = (String::new(), nodes);
    while let [node, after @ ..] = rest {
        rest = after;
        // LibreOffice parses signs again, and fails on one that lacks an operand. So only these are not plain text.
        let is_sign = |node: &Node| !node.text.is_empty() && OPERATORS.contains(node.text.as_str());
        if is_sign(node) && !xml.is_empty() && rest.first().is_some_and(|next| !is_sign(next)) {
            xml += &run(&node.text, &value("sty", "p"));
            continue;
        }
        let operator = node.children.first().filter(|_| is_script(node)).unwrap_or(node);
        if operator.text.is_empty() || !LARGE_OPERATORS.contains(operator.text.as_str()) {
            xml += &element(node);
            continue;
        }
        let ends = |next: &Node| next.name == "mo" && next.text.contains(['=', '<', '>', '≤', '≥', '≈', '≠']);
        let (operand, after) = rest.split_at(rest.iter().position(ends).unwrap_or(rest.len()));
        rest = after;
        let (below, above) = limits(node);
        let hidden =
            |name: &str, limit: &str| if limit.is_empty() { value(name, "1") } else { String::new() };
        let properties = [
            value("chr", &operator.text),
            value("limLoc", if node.name.starts_with("ms") { "subSup" } else { "undOvr" }),
            hidden("subHide", &below),
            hidden("supHide", &above),
        ];
        let parts = [("naryPr", properties.concat()), ("sub", below), ("sup", above), ("e", row(operand))];
        xml += &structure("nary", &parts);
    }
    xml
}

fn is_script(node: &Node) -> bool {
    matches!(node.name, "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover")
}

fn is_variable(node: &Node) -> bool {
    node.text.chars().map(char::is_alphabetic).eq([true]) && node.attribute("mathvariant").is_empty()
}

fn child(node: &Node, index: usize) -> String {
    node.children.get(index).map(element).unwrap_or_default()
}

/// What stands below, and what above.
fn limits(node: &Node) -> (String, String) {
    match node.name {
        "msup" | "mover" => (String::new(), child(node, 1)),
        _ => (child(node, 1), child(node, 2)),
    }
}

/// An empty base would be drawn as a box to fill in.
fn structure(name: &str, parts: &[(&str, String)]) -> String {
    let part = |(name, content): &(&str, String)| match (*name, content.as_str()) {
        ("e", "") => tag("e", &run("\u{200b}", "<m:nor/>")),
        _ => tag(name, content),
    };
    tag(name, &parts.iter().map(part).collect::<String>())
}

fn element(node: &Node) -> String {
    let at = |index: usize| child(node, index);
    let accent = || {
        let sign = node.children.get(1)?.text.chars().next()?;
        ACCENTS.iter().find(|(alone, _)| alone.contains(sign)).map(|(_, combining)| combining.to_string())
    };
    match node.name {
        // The unseen sign between a function and its argument.
        "mo" if node.text == "\u{2061}" => String::new(),
        "mi" if is_variable(node) => run(&node.text, ""),
        "mn" => run(&node.text, &value("sty", "p")),
        "mi" | "mo" | "mtext" => run(&node.text, "<m:nor/>"),
        "mspace" if node.attribute("width").starts_with('-') => String::new(),
        "mspace" => {
            run(if node.attribute("width").starts_with('0') { "\u{2009}" } else { "\u{2003}" }, "<m:nor/>")
        }
        "mfrac" => {
            let has_bar = !node.attribute("linethickness").starts_with('0');
            let kind = value("type", if has_bar { "bar" } else { "noBar" });
            structure("f", &[("fPr", kind), ("num", at(0)), ("den", at(1))])
        }
        "msqrt" => structure(
            "rad",
            &[("radPr", value("degHide", "1")), ("deg", String::new()), ("e", row(&node.children))],
        ),
        "mroot" => structure("rad", &[("deg", at(1)), ("e", at(0))]),
        "msub" => structure("sSub", &[("e", at(0)), ("sub", at(1))]),
        "msup" => structure("sSup", &[("e", at(0)), ("sup", at(1))]),
        "msubsup" => structure("sSubSup", &[("e", at(0)), ("sub", at(1)), ("sup", at(2))]),
        "munder" => structure("limLow", &[("e", at(0)), ("lim", at(1))]),
        "mover" => match accent() {
            Some(accent) => structure("acc", &[("accPr", value("chr", &accent)), ("e", at(0))]),
            None => structure("limUpp", &[("e", at(0)), ("lim", at(1))]),
        },
        "munderover" => {
            let lower = structure("limLow", &[("e", at(0)), ("lim", at(1))]);
            structure("limUpp", &[("e", lower), ("lim", at(2))])
        }
        "mtable" => table(node),
        _ => fenced(&node.children),
    }
}

/// Brackets at the ends of a group grow with what is between them.
fn fenced(nodes: &[Node]) -> String {
    let grows = |node: &&Node| node.name == "mo" && node.attribute("stretchy") == "true";
    let opening = nodes.first().filter(grows).filter(|_| nodes.len() > 1);
    let closing = nodes.last().filter(grows).filter(|_| nodes.len() > 1);
    if opening.is_none() && closing.is_none() {
        return row(nodes);
    }
    let inner = &nodes[usize::from(opening.is_some())..nodes.len() - usize::from(closing.is_some())];
    let sign = |name: &str, node: Option<&Node>| value(name, node.map_or("", |node| node.text.as_str()));
    structure("d", &[("dPr", sign("begChr", opening) + &sign("endChr", closing)), ("e", row(inner))])
}

/// Lines that are aligned at a sign are a stack of equations, and anything else is a matrix.
fn table(node: &Node) -> String {
    let rows = node.children.iter().filter(|line| line.children.iter().any(|cell| !cell.children.is_empty()));
    let cells = |line: &Node| line.children.iter().map(|cell| row(&cell.children)).collect::<Vec<_>>();
    let rows: Vec<Vec<String>> = rows.map(cells).collect();
    if node.attribute("class").contains("alignlike") {
        return structure("eqArr", &rows.iter().map(|cells| ("e", cells.concat())).collect::<Vec<_>>());
    }
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default();
    let line = |cells: &Vec<String>| {
        let cell = |column: usize| ("e", cells.get(column).cloned().unwrap_or_default());
        structure("mr", &(0..columns).map(cell).collect::<Vec<_>>())
    };
    tag("m", &rows.iter().map(line).collect::<String>())
}
