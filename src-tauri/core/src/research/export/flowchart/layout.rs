//! Sets boxes in layers along the flow. A link has a place in each layer that it crosses, so it runs through no box.

use super::{
    Connector, FONT_SIZE, Flowchart, LINE_HEIGHT, Label, Outline, Point,
    syntax::{Graph, Link},
};

const GAP: f32 = 22.0;
const MARGIN: f32 = 4.0;
const LONGEST_LINE: f32 = 150.0;
const SWEEPS: usize = 8;

pub(super) fn arrange(Graph { sideways, backwards, nodes, mut links }: Graph) -> Flowchart {
    let (along, across) = if sideways { (0, 1) } else { (1, 0) };
    let mut layer_of = layers(nodes.len(), &mut links);
    let mut labels: Vec<Label> = nodes.iter().map(|node| measured(&node.text, node.outline)).collect();
    let mut routes: Vec<Vec<usize>> = Vec::new();
    for link in &links {
        let mut route = vec![link.from];
        for layer in layer_of[link.from] + 1..layer_of[link.to] {
            let text = if route.len() == 1 { link.text.as_str() } else { "" };
            route.push(labels.len());
            labels.push(measured(text, Outline::None));
            layer_of.push(layer);
        }
        route.push(link.to);
        routes.push(route);
    }
    let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); labels.len()];
    for pair in routes.iter().flat_map(|route| route.windows(2)) {
        neighbours[pair[0]].push(pair[1]);
        neighbours[pair[1]].push(pair[0]);
    }
    let mut rows: Vec<Vec<usize>> = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
    layer_of.iter().enumerate().for_each(|(index, layer)| rows[*layer].push(index));

    // Each label moves towards its neighbours in the layer before, and on the way back in the layer after.
    for sweep in 0..=SWEEPS {
        for step in 0..rows.len() {
            let layer = if sweep % 2 == 0 { step } else { rows.len() - 1 - step };
            let wanted = |&index: &usize| {
                let near = neighbours[index].iter().filter(|it| (layer_of[**it] < layer) == (sweep % 2 == 0));
                let places: Vec<f32> = near.map(|other| labels[*other].centre[across]).collect();
                let mean = places.iter().sum::<f32>() / places.len() as f32;
                (index, if places.is_empty() { labels[index].centre[across] } else { mean })
            };
            let wanted = rows[layer].iter().map(wanted).collect();
            spread(wanted, &mut labels, across);
        }
    }

    let mut size: Point = [MARGIN - GAP; 2];
    if backwards {
        rows.reverse();
    }
    let mut depth_at = vec![0.0_f32; labels.len()];
    for row in &rows {
        let depth = row.iter().map(|index| labels[*index].size[along]).fold(0.0, f32::max);
        for index in row {
            labels[*index].centre[along] = size[along] + GAP + depth / 2.0;
            depth_at[*index] = depth;
        }
        size[along] += GAP + depth;
    }
    size[along] += MARGIN;
    let first = labels.iter().map(|it| it.centre[across] - it.size[across] / 2.0).fold(f32::MAX, f32::min);
    for label in &mut labels {
        label.centre[across] += MARGIN - first;
        size[across] = size[across].max(label.centre[across] + label.size[across] / 2.0 + MARGIN);
    }

    let forward: f32 = if backwards { -0.5 } else { 0.5 };
    let point = |index: usize, offset: f32| {
        let mut point = labels[index].centre;
        point[along] += forward * offset;
        point
    };
    // Straight through each layer, and slanting only in the gaps between them.
    let connector = |(link, route): (&Link, &Vec<usize>)| {
        let mut points: Vec<Point> = vec![point(link.from, labels[link.from].size[along])];
        let crossings = route.iter().flat_map(|at| [point(*at, -depth_at[*at]), point(*at, depth_at[*at])]);
        points.extend(crossings.skip(1).take(2 * route.len() - 2));
        points.push(point(link.to, -labels[link.to].size[along]));
        points.dedup();
        Connector { points, dashed: link.dashed, arrows: link.arrows }
    };
    let connectors = links.iter().zip(&routes).map(connector).collect();
    labels.retain(|label| label.outline != Outline::None || !label.lines.is_empty());
    Flowchart { size, connectors, labels }
}

/// The layer of each box. Odd layers are for the words on links. A link that would close a loop is turned round.
fn layers(count: usize, links: &mut [Link]) -> Vec<usize> {
    for next in 0..links.len() {
        let (earlier, rest) = links.split_at_mut(next);
        let (link, mut reached) = (&mut rest[0], vec![false; count]);
        reached[link.to] = true;
        while let Some(step) = earlier.iter().find(|it| reached[it.from] && !reached[it.to]) {
            reached[step.to] = true;
        }
        if reached[link.from] {
            std::mem::swap(&mut link.from, &mut link.to);
            link.arrows.reverse();
        }
    }
    let mut layers = vec![0; count];
    while let Some(link) = links.iter().find(|it| layers[it.to] < layers[it.from] + 2) {
        layers[link.to] = layers[link.from] + 2;
    }
    layers
}

/// Puts a layer's labels in the order of the places that they want, and as near to those as there is room.
fn spread(mut wanted: Vec<(usize, f32)>, labels: &mut [Label], across: usize) {
    wanted.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut end, mut pushed) = (f32::MIN, 0.0);
    for (index, place) in &wanted {
        let label = &mut labels[*index];
        label.centre[across] = place.max(end + GAP + label.size[across] / 2.0);
        end = label.centre[across] + label.size[across] / 2.0;
        pushed += (label.centre[across] - place) / wanted.len() as f32;
    }
    wanted.iter().for_each(|(index, _)| labels[*index].centre[across] -= pushed);
}

/// No font is at hand, so this is on the wide side.
fn width_of(text: &str) -> f32 {
    let width = |c: char| match c {
        'A'..='Z' | 'm' | 'w' | '%' | '@' => 0.8,
        _ if c.is_ascii() => 0.58,
        _ => 1.0,
    };
    FONT_SIZE * text.chars().map(width).sum::<f32>()
}

fn measured(text: &str, outline: Outline) -> Label {
    let text =
        ["<br>", "<br/>", "<br />", "\\n"].iter().fold(text.to_owned(), |text, tag| text.replace(tag, "\n"));
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.trim().split_inclusive(|c: char| c == ' ' || crate::text::is_ideograph(c)) {
            if !line.is_empty() && width_of(&line) + width_of(word.trim_end()) > LONGEST_LINE {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    let width = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max);
    let height = LINE_HEIGHT * lines.len() as f32;
    let size = match outline {
        Outline::None if lines.is_empty() => [0.0, 0.0],
        Outline::None => [width + 10.0, height],
        Outline::Diamond => [2.0 * width + 8.0, 2.0 * height + 8.0],
        Outline::Square | Outline::Round => [width + 24.0, height + 16.0],
    };
    Label { lines, outline, centre: [0.0; 2], size }
}
