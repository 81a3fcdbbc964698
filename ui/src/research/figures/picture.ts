/**
 * Diagrams as PNG, for exports. The content security policy lets no SVG be loaded as an image, so its shapes are
 * painted one by one.
 */
import type { DrawnDiagram } from "../../backend/types/research/DrawnDiagram";
import { draw, SHAPES } from "./mermaid";

const SCALE = 2;
/** In pixels. A larger canvas fails on phones. */
const LONGEST_SIDE = 4000;

function outlineOf(shape: SVGGraphicsElement): Path2D {
  const value = (name: string): number => parseFloat(shape.getAttribute(name) ?? "0");
  const { x, y, width, height } = shape.getBBox();
  const path = new Path2D();
  switch (shape.localName) {
    case "rect":
      path.roundRect(x, y, width, height, value("rx"));
      return path;
    case "circle":
    case "ellipse":
      path.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
      return path;
    case "line":
      return new Path2D(`M${value("x1")} ${value("y1")} ${value("x2")} ${value("y2")}`);
    case "path":
      return new Path2D(shape.getAttribute("d") ?? "");
    default:
      return new Path2D(`M${shape.getAttribute("points")}${shape.localName === "polygon" ? "Z" : ""}`);
  }
}

function paint(canvas: CanvasRenderingContext2D, element: SVGGraphicsElement): void {
  const style = getComputedStyle(element);
  let opacity = 1;
  for (let at: Element | null = element; at instanceof SVGElement; at = at.parentElement) {
    opacity *= Number(getComputedStyle(at).opacity);
  }
  // A gradient is painted in its first colour.
  const colour = (value: string): string =>
    document.getElementById(/#([^")]+)/.exec(value)?.[1] ?? "")?.firstElementChild?.getAttribute("stop-color") ?? value;
  canvas.fillStyle = colour(style.fill);
  canvas.globalAlpha = opacity * Number(style.fillOpacity);
  if (element instanceof SVGTextContentElement) {
    if (element.childElementCount > 0 || element.getNumberOfChars() === 0) return;
    canvas.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const { x, y } = element.getExtentOfChar(0);
    const baseline = y + canvas.measureText(element.textContent).fontBoundingBoxAscent;
    return canvas.fillText(element.textContent, x, baseline, element.getComputedTextLength());
  }
  const outline = outlineOf(element);
  if (style.fill !== "none") canvas.fill(outline);
  if (style.stroke === "none" || !parseFloat(style.strokeWidth)) return;
  canvas.strokeStyle = colour(style.stroke);
  canvas.globalAlpha = opacity * Number(style.strokeOpacity);
  canvas.lineWidth = parseFloat(style.strokeWidth);
  canvas.setLineDash(style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
  canvas.stroke(outline);
}

export async function pictureOf(source: string): Promise<DrawnDiagram> {
  const svg = await draw(source, false);
  const [width, height] = [Number(svg.getAttribute("width")), Number(svg.getAttribute("height"))];
  const scale = Math.min(SCALE, LONGEST_SIDE / Math.max(width, height));
  const bitmap = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const canvas = bitmap.getContext("2d");
  if (!canvas) throw new Error("There is no canvas.");
  canvas.fillStyle = "white";
  canvas.fillRect(0, 0, bitmap.width, bitmap.height);
  Object.assign(svg.style, { position: "fixed", left: 0, top: 0, visibility: "hidden" });
  document.body.append(svg);
  try {
    const { left, top } = svg.getBoundingClientRect();
    for (const element of svg.querySelectorAll<SVGGraphicsElement>(`${SHAPES}, text, tspan`)) {
      const place = (element.closest("text") ?? element).getScreenCTM();
      if (!place || element.closest("defs, clipPath, marker")) continue;
      canvas.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
      canvas.transform(place.a, place.b, place.c, place.d, place.e, place.f);
      paint(canvas, element);
    }
  } finally {
    svg.remove();
  }
  return { source, png: { name: "diagram.png", base64: bitmap.toDataURL().replace(/^.*,/, "") } };
}
