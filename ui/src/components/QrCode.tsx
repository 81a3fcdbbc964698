import type { ReactNode } from "react";

/** Scanners need four light modules around the code, and dark on light in either theme. */
export function QrCode({ rows, label }: { rows: boolean[][]; label: string }): ReactNode {
  const size = rows.length + 8;
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x + 4} ${y + 4}h1v1h-1z` : "")));
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      className={`mx-auto rounded-lg ${size > 60 ? "size-80" : "size-56"}`}
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={squares.join("")} fill="#000" shapeRendering="crispEdges" />
    </svg>
  );
}
