//! A flowchart as a group of Word's own shapes.

use crate::research::export::{
    flowchart::{Connector, FONT_SIZE, Flowchart, Label, Outline, Point},
    html::escape,
};

/// Word's unit of length in drawings, to a pixel.
const EMU: f32 = 9525.0;
/// The room for a figure on a page, in pixels.
const ROOM: Point = [600.0, 860.0];
const GROUP: &str = "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup";

/// How many of Word's units a pixel gets, so that a figure of this size fits a page.
pub(super) fn scale_for([width, height]: Point) -> f32 {
    EMU * (ROOM[0] / width).min(ROOM[1] / height).min(1.0)
}

/// A run. `id` is one that no other drawing has.
pub(super) fn group(chart: &Flowchart, id: usize) -> String {
    let scale = scale_for(chart.size);
    let lines = chart.connectors.iter().map(|it| line(it, scale));
    let shapes: String = lines.chain(chart.labels.iter().map(|it| label(it, scale))).collect();
    let size = format!("cx=\"{:.0}\" cy=\"{:.0}\"", chart.size[0] * scale, chart.size[1] * scale);
    format!(
        "<w:r><mc:AlternateContent><mc:Choice Requires=\"wpg\"><w:drawing><wp:inline><wp:extent {size}/>\
         <wp:docPr id=\"{id}\" name=\"Diagram {id}\"/>\
         <a:graphic xmlns:a=\"http://schemas.openxmlformats.org/drawingml/2006/main\"><a:graphicData uri=\"{GROUP}\">\
         <wpg:wgp><wpg:cNvGrpSpPr/><wpg:grpSpPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {size}/>\
         <a:chOff x=\"0\" y=\"0\"/><a:chExt {size}/></a:xfrm></wpg:grpSpPr>{shapes}</wpg:wgp>\
         </a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice></mc:AlternateContent></w:r>"
    )
}

fn fill(colour: &str) -> String {
    format!("<a:solidFill><a:srgbClr val=\"{colour}\"/></a:solidFill>")
}

fn shape(corner: Point, size: Point, scale: f32, look: &str, text: &str) -> String {
    let [x, y, width, height] = [corner[0], corner[1], size[0], size[1]].map(|length| length * scale);
    format!(
        "<wps:wsp><wps:cNvSpPr/><wps:spPr><a:xfrm><a:off x=\"{x:.0}\" y=\"{y:.0}\"/>\
         <a:ext cx=\"{width:.0}\" cy=\"{height:.0}\"/></a:xfrm>{look}</wps:spPr>{text}\
         <wps:bodyPr lIns=\"0\" tIns=\"0\" rIns=\"0\" bIns=\"0\" anchor=\"ctr\"><a:noAutofit/></wps:bodyPr></wps:wsp>"
    )
}

fn line(Connector { points, dashed, arrows }: &Connector, scale: f32) -> String {
    let corner = [0_usize, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f32::MAX, f32::min));
    let size =
        [0_usize, 1].map(|axis| points.iter().map(|point| point[axis] - corner[axis]).fold(1.0, f32::max));
    let step = |(index, [x, y]): (usize, &Point)| {
        let (verb, x, y) = (if index == 0 { "moveTo" } else { "lnTo" }, x - corner[0], y - corner[1]);
        format!("<a:{verb}><a:pt x=\"{:.0}\" y=\"{:.0}\"/></a:{verb}>", x * scale, y * scale)
    };
    let [head, tail] = arrows.map(|arrow| if arrow { "triangle" } else { "none" });
    let look = format!(
        "<a:custGeom><a:pathLst><a:path w=\"{:.0}\" h=\"{:.0}\" fill=\"none\">{}</a:path></a:pathLst></a:custGeom>\
         <a:noFill/><a:ln w=\"{EMU}\">{}<a:prstDash val=\"{}\"/><a:headEnd type=\"{head}\"/><a:tailEnd type=\"{tail}\"/></a:ln>",
        size[0] * scale,
        size[1] * scale,
        points.iter().enumerate().map(step).collect::<String>(),
        fill("666666"),
        if *dashed { "dash" } else { "solid" },
    );
    shape(corner, size, scale, &look, "")
}

fn label(Label { lines, outline, centre, size }: &Label, scale: f32) -> String {
    let geometry = match outline {
        Outline::Round => "roundRect",
        Outline::Diamond => "diamond",
        Outline::Square | Outline::None => "rect",
    };
    let (inside, edge) = if *outline == Outline::None {
        (fill("FFFFFF"), "<a:noFill/>".into())
    } else {
        (fill("F2F2F2"), fill("999999"))
    };
    let look = format!(
        "<a:prstGeom prst=\"{geometry}\"><a:avLst/></a:prstGeom>{inside}<a:ln w=\"{EMU}\">{edge}</a:ln>"
    );
    // A pixel is one and a half of Word's half points, and a line is measured in tenths of those.
    let half_points = (FONT_SIZE * 1.5 * scale / EMU).floor().max(2.0);
    let paragraph = |words: &String| {
        format!(
            "<w:p><w:pPr><w:spacing w:after=\"0\" w:line=\"{:.0}\" w:lineRule=\"exact\"/><w:jc w:val=\"center\"/></w:pPr>\
             <w:r><w:rPr><w:sz w:val=\"{half_points}\"/></w:rPr><w:t>{}</w:t></w:r></w:p>",
            half_points * 13.0,
            escape(words)
        )
    };
    let text: String = lines.iter().map(paragraph).collect();
    let text = if text.is_empty() {
        text
    } else {
        format!("<wps:txbx><w:txbxContent>{text}</w:txbxContent></wps:txbx>")
    };
    shape([0_usize, 1].map(|axis| centre[axis] - size[axis] / 2.0), *size, scale, &look, &text)
}
