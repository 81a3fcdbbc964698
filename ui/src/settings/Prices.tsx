/** The price of each model that the settings name, from which costs are worked out. */
import { type ReactNode, useState } from "react";
import type { Price } from "../backend/types/settings/Price";
import { Input } from "../components/inputs";
import { t } from "../locales";
import { useSettings } from "../state/status";
import { Group, Row, useField } from "../components/fields";

export function Prices(): ReactNode {
  const { name, prices } = useSettings().settings.model;
  const [added, setAdded] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const names = [...new Set([name, ...Object.keys(prices), ...added])].filter(Boolean);
  const add = (): void => {
    setAdded([...added, typed.trim()]);
    setTyped("");
  };
  return (
    <Group title={t("prices.title")} hint={t("prices.hint")}>
      {names.map((model) => (
        <PriceRow key={model} model={model} />
      ))}
      <Row label={t("prices.add")}>
        <Input
          aria-label={t("prices.add")}
          placeholder={t("prices.add.name")}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onEnter={add}
          onBlur={add}
          className="w-72"
        />
      </Row>
    </Group>
  );
}

/** Emptying both figures removes the price. */
function PriceRow({ model }: { model: string }): ReactNode {
  const { prices } = useSettings().settings.model;
  const { error, save } = useField("model.prices");
  const [typed, setTyped] = useState<Partial<Record<keyof Price, string>>>({});
  const shown = (side: keyof Price): string => typed[side] ?? String(prices[model]?.[side] ?? "");
  const commit = (): void => {
    if (Object.keys(typed).length === 0) return;
    const others = Object.fromEntries(Object.entries(prices).filter(([name]) => name !== model));
    const [input, output] = [shown("input"), shown("output")];
    void save(input || output ? { ...others, [model]: { input: Number(input), output: Number(output) } } : others);
  };
  return (
    <Row label={model} error={error}>
      {(["input", "output"] as const).map((side) => (
        <label key={side} className="flex w-35 items-center justify-end gap-2">
          <span className="text-muted">{t(`prices.${side}`)}</span>
          <Input
            inputMode="decimal"
            value={shown(side)}
            onChange={({ target }) =>
              /^\d*(\d\.\d*)?$/.test(target.value) && setTyped({ ...typed, [side]: target.value })
            }
            onEnter={commit}
            onBlur={commit}
            className="w-20 text-right"
          />
        </label>
      ))}
    </Row>
  );
}
