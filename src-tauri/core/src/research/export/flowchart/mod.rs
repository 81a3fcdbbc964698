//! Plain Mermaid flowcharts, for exports that are made where no browser can run Mermaid itself, as in `hdesk`.

mod layout;
mod syntax;

use super::html::escape;

pub(super) const FONT_SIZE: f32 = 14.0;
const LINE_HEIGHT: f32 = 20.0;

/// In pixels, from the top left.
pub(super) type Point = [f32; 2];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Outline {
    Square,
    Round,
    Diamond,
    /// Words on a line.
    None,
}

#[derive(Debug)]
pub(super) struct Label {
    pub lines: Vec<String>,
    pub outline: Outline,
    pub centre: Point,
    pub size: Point,
}

#[derive(Debug)]
pub(super) struct Connector {
    pub points: Vec<Point>,
    pub dashed: bool,
    /// At the first point, and at the last.
    pub arrows: [bool; 2],
}

#[derive(Debug)]
pub(super) struct Flowchart {
    pub size: Point,
    pub connectors: Vec<Connector>,
    pub labels: Vec<Label>,
}

impl Flowchart {
    /// Gives nothing unless every line of `source` is understood.
    pub(super) fn of(source: &str) -> Option<Self> {
        syntax::parse(source).map(layout::arrange)
    }

    pub(super) fn svg(&self) -> String {
        let [width, height] = self.size;
        let shapes: String = self.connectors.iter().map(line).chain(self.labels.iter().map(label)).collect();
        format!(
            "<svg role=\"img\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" \
             font-size=\"{FONT_SIZE}\" text-anchor=\"middle\">{shapes}</svg>"
        )
    }
}

fn list(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect()
}

fn line(Connector { points, dashed, arrows }: &Connector) -> String {
    let head = |[x, y]: Point, from: Point| {
        let angle = (y - from[1]).atan2(x - from[0]).to_degrees();
        format!(
            "<path d=\"M0 0-9 4V-4Z\" fill=\"#666\" transform=\"translate({x:.1} {y:.1}) rotate({angle:.0})\"/>"
        )
    };
    let ends = [points.first().zip(points.get(1)), points.last().zip(points.iter().nth_back(1))];
    let heads = ends.into_iter().zip(arrows).filter_map(|(end, arrow)| end.filter(|_| *arrow));
    let dashes = if *dashed { " stroke-dasharray=\"4 3\"" } else { "" };
    let line = format!("<polyline points=\"{}\" fill=\"none\" stroke=\"#666\"{dashes}/>", list(points));
    line + &heads.map(|(tip, from)| head(*tip, *from)).collect::<String>()
}

fn label(Label { lines, outline, centre: [x, y], size: [width, height] }: &Label) -> String {
    let (left, top) = (x - width / 2.0, y - height / 2.0);
    let paint = if *outline == Outline::None { "fill=\"#fff\"" } else { "fill=\"#f2f2f2\" stroke=\"#999\"" };
    let shape = if *outline == Outline::Diamond {
        let corners = [[*x, top], [left + width, *y], [*x, top + height], [left, *y]];
        format!("<polygon points=\"{}\" {paint}/>", list(&corners))
    } else {
        let radius = if *outline == Outline::Round { 12 } else { 0 };
        format!(
            "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius}\" {paint}/>"
        )
    };
    let text = |(index, words): (usize, &String)| {
        let baseline = y + LINE_HEIGHT * (index as f32 - (lines.len() as f32 - 1.0) / 2.0) + FONT_SIZE * 0.35;
        format!("<text x=\"{x:.1}\" y=\"{baseline:.1}\">{}</text>", escape(words))
    };
    shape + &lines.iter().enumerate().map(text).collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(chart: &Flowchart) -> Vec<String> {
        chart.labels.iter().map(|label| label.lines.join("/")).collect()
    }

    #[test]
    fn labels_shapes_and_links_are_read() {
        let source = "flowchart TD\n%% note\n A[\"Pit (north)\"] -->|ore| B{Hard?}; B -- yes --> C(压碎<br>筛分) & D\n\
                      D -.-> A\n C --- D:::x\n style A fill:#fff";
        let chart = Flowchart::of(source).unwrap();
        assert_eq!(words(&chart), ["Pit (north)", "Hard?", "压碎/筛分", "D", "ore", "yes", "yes"]);
        assert_eq!(chart.labels[1].outline, Outline::Diamond);
        let kinds: Vec<_> = chart.connectors.iter().map(|it| (it.dashed, it.arrows)).collect();
        let (arrow, back, bare) = ((false, [false, true]), (true, [true, false]), (false, [false, false]));
        assert_eq!(kinds, [arrow, arrow, arrow, back, bare]);
    }

    #[test]
    fn nothing_overlaps_or_leaves_the_picture_in_any_direction() {
        for (direction, axis, forward) in
            [("LR", 0, true), ("RL", 0, false), ("TB", 1, true), ("BT", 1, false)]
        {
            let links =
                "A-->B & C & D\nB-->|a long label on a link|E\nC-->E-->A\nD-->F[Another box]\nA-->F\nG";
            let chart = Flowchart::of(&format!("graph {direction}\n{links}")).unwrap();
            assert_eq!(chart.labels[0].centre[axis] < chart.labels[1].centre[axis], forward);
            for (index, a) in chart.labels.iter().enumerate() {
                let inside = |d: usize| a.size[d] / 2.0 <= a.centre[d].min(chart.size[d] - a.centre[d]);
                assert!(inside(0) && inside(1), "{a:?}");
                for b in &chart.labels[..index] {
                    let apart = |d: usize| (a.centre[d] - b.centre[d]).abs() > (a.size[d] + b.size[d]) / 2.0;
                    assert!(apart(0) || apart(1), "{a:?} {b:?}");
                }
            }
        }
    }

    #[test]
    fn what_is_not_understood_whole_is_not_drawn() {
        let long = format!("graph TD\n{}", (0..200).map(|n| format!("N{n}-->M{n}\n")).collect::<String>());
        for source in
            ["pie\n\"a\": 1", "graph TD\nsubgraph S\nA-->B\nend", "graph TD\nA-->", "graph TD", &long]
        {
            assert!(Flowchart::of(source).is_none(), "{source}");
        }
    }
}
