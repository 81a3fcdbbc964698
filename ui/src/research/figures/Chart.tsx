import { Fragment, type ReactNode } from "react";
import { t } from "../../locales";
import type { Series } from "./series";

/** Bars from zero, so that their lengths can be compared. */
function Bars({ series: { name, bars } }: { series: Series }): ReactNode {
  const values = bars.map(({ value }) => value ?? 0);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (value: number): string => `${(100 * value) / (most - least || 1)}%`;
  return (
    <>
      <div className="col-span-3 font-semibold not-first:mt-3">{name}</div>
      {bars.map(({ label, text, value = 0 }, index) => (
        <Fragment key={index}>
          <span className="text-muted">{label}</span>
          <span className="h-4">
            <span
              data-bar
              className={`block h-full rounded-xs ${value < 0 ? "bg-info" : "bg-accent"}`}
              style={{ marginLeft: share(Math.min(0, value) - least), width: share(Math.abs(value)) }}
            />
          </span>
          <span className="text-right tabular-nums">{text}</span>
        </Fragment>
      ))}
    </>
  );
}

/** `leftOut` names the rows whose figures no check has confirmed. */
export function Chart({ series, leftOut }: { series: Series[]; leftOut: string[] }): ReactNode {
  return (
    <figure className="my-3 rounded-lg border p-3 text-sm">
      <div className="grid grid-cols-[fit-content(35%)_1fr_fit-content(30%)] items-center gap-x-3 gap-y-1.5">
        {series.map((one, index) => (
          <Bars key={index} series={one} />
        ))}
      </div>
      <figcaption className="mt-3 text-xs text-muted">
        {t("figure.chart.source")} {leftOut.length > 0 && t("figure.chart.left_out", { rows: leftOut.join(" · ") })}
      </figcaption>
    </figure>
  );
}
