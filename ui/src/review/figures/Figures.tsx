/** Whether the reviewer earns its keep: acceptance, cost and the week's false positives. */
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { FiguresDetail } from "../../backend/types/review/FiguresDetail";
import { Button } from "../../components/Button";
import { Select } from "../../components/inputs";
import { DetailPane, PaneHeader } from "../../components/panes";
import { Loaded } from "../../components/states";
import { t } from "../../locales";
import { formatDate, formatNumber } from "../../locales/format";
import { navigate } from "../../state/route";
import { formatCost } from "../cost";
import { AcceptanceChart, percent } from "./AcceptanceChart";
import { Part, Table } from "./parts";
import { WeeklyReport } from "./WeeklyReport";

const WEEKS = 12;

export function Figures(): ReactNode {
  const query = useQuery({ queryKey: ["review", "figures"], queryFn: () => call("review_figures", { weeks: WEEKS }) });
  return (
    <DetailPane label={t("pr.figures")}>
      <PaneHeader title={t("pr.figures")} />
      <Loaded query={query}>
        {(data) => (
          <div className="overflow-y-auto">
            <div className="mx-auto flex max-w-3xl flex-col gap-7 p-5">
              <Acceptance data={data} />
              <Spending data={data} />
              <WeeklyReport />
            </div>
          </div>
        )}
      </Loaded>
    </DetailPane>
  );
}

function Acceptance({ data: { weeks, rules, undecided } }: { data: FiguresDetail }): ReactNode {
  const [rule, setRule] = useState("");
  const isSame = (one: { rule: string; level: string }) => (other: typeof one) =>
    one.rule === other.rule && one.level === other.level;
  const untried = undecided
    .filter((open) => !rules.some(isSame(open)))
    .map((open) => ({ ...open, accepted: 0, dismissed: 0 }));
  if (rules.length + untried.length === 0)
    return <Part title={t("pr.figures.acceptance")} hint={t("pr.figures.acceptance.empty")} />;
  const options = [...new Set(rules.map((figure) => figure.rule))].map((value) => ({ value, label: value }));
  return (
    <Part
      title={t("pr.figures.acceptance")}
      hint={t("pr.figures.acceptance.hint", { weeks: WEEKS })}
      controls={
        <Select
          label={t("pr.figures.rule")}
          value={rule}
          options={[{ value: "", label: t("pr.figures.all_rules") }, ...options]}
          onChange={setRule}
          className="w-56"
        />
      }
    >
      <AcceptanceChart weeks={weeks} rule={rule} />
      <Table
        headings={[
          t("pr.figures.rule"),
          t("pr.figures.level"),
          t("pr.accepted"),
          t("pr.did.dismiss"),
          t("reviewer.cli.column.undecided"),
          t("pr.figures.share"),
        ]}
        rows={[...rules, ...untried].map(({ rule, level, accepted, dismissed }) => [
          rule,
          t(`pr.level.${level}`),
          formatNumber(accepted),
          formatNumber(dismissed),
          formatNumber(undecided.find(isSame({ rule, level }))?.count ?? 0),
          accepted + dismissed > 0 ? percent(accepted / (accepted + dismissed)) : "–",
        ])}
      />
    </Part>
  );
}

function Spending({ data: { months } }: { data: FiguresDetail }): ReactNode {
  return (
    <Part
      title={t("pr.figures.cost")}
      hint={t(months.length > 0 ? "pr.figures.cost.hint" : "pr.history.empty")}
      controls={<Button onClick={() => navigate("settings", "model")}>{t("pr.figures.prices")}</Button>}
    >
      {months.length > 0 && (
        <Table
          headings={(["month", "reviews", "input", "output", "cost"] as const).map((name) => t(`pr.figures.${name}`))}
          rows={months.map(({ month, reviews, usage }) => [
            formatDate(new Date(`${month}-15T00:00`).getTime(), { year: "numeric", month: "long" }),
            ...[reviews, usage.input_tokens, usage.output_tokens].map((value) => formatNumber(value)),
            formatCost(usage.cost) ?? (usage.calls > 0 ? t("pr.no_price") : "–"),
          ])}
        />
      )}
    </Part>
  );
}
