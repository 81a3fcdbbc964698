/** The titled parts and the tables of the figures page. */
import type { ReactNode } from "react";

interface PartProps {
  title: string;
  hint: string;
  controls?: ReactNode;
  children?: ReactNode;
}

export function Part({ title, hint, controls, children }: PartProps): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-48 flex-1">
          <h3 className="font-semibold">{title}</h3>
          <p className="text-xs text-muted">{hint}</p>
        </div>
        {controls}
      </div>
      {children}
    </section>
  );
}

export function Table({ headings, rows }: { headings: string[]; rows: string[][] }): ReactNode {
  const cell =
    "px-3 py-1.5 text-right whitespace-nowrap first:text-left first:min-w-32 first:wrap-anywhere first:whitespace-normal";
  return (
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table className="w-full tabular-nums select-text">
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} className={`${cell} text-xs font-normal text-muted`}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} className="border-t">
              {row.map((text, column) => (
                <td key={column} className={cell}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
