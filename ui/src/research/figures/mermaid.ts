/** Mermaid's drawing of a diagram, cut down to shapes and text: nothing in it loads, runs or links. */
import { createMermaid } from "mermaid";

const ALLOWED = "a, g, defs, title, desc, clipPath, linearGradient, stop, marker, text, tspan";
export const SHAPES = "path, rect, circle, ellipse, line, polygon, polyline";

let drawings = 0;

export async function draw(source: string, dark: boolean): Promise<SVGSVGElement> {
  const mermaid = createMermaid();
  // Without variables, colours are attributes. The content security policy allows no `style`.
  mermaid.initialize({ securityLevel: "stricter", theme: dark ? "dark" : "neutral", output: { cssVariables: false } });
  const { svg, width, height } = await mermaid.render(`diagram-${++drawings}`, source);
  const markup = svg.replace(/<[^>]+>/g, (tag) => tag.replace(/ style="[^"]*"/, ""));
  const root = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  if (!(root instanceof SVGSVGElement)) throw new Error(root.textContent);
  for (const element of [root, ...root.querySelectorAll("*")]) {
    if (element !== root && !element.matches(`${ALLOWED}, ${SHAPES}`)) element.remove();
    for (const name of element.getAttributeNames()) if (/^on|href$/i.test(name)) element.removeAttribute(name);
  }
  root.setAttribute("width", String(width));
  root.setAttribute("height", String(height));
  return root;
}
