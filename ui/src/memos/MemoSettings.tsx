import type { ReactNode } from "react";
import { t } from "../locales";
import { Group, SelectField, SwitchField, TextField } from "../components/fields";
import { StartAtLoginField } from "../settings/StartAtLoginField";
import { useSettings } from "../state/status";

const HOURS = Array.from({ length: 24 }, (_, hour) => ({
  value: String(hour),
  label: `${String(hour).padStart(2, "0")}:00`,
}));

export default function MemoSettings(): ReactNode {
  const { memo, model } = useSettings().settings;
  return (
    <>
      <Group title={t("memo.settings.reading")}>
        <SelectField
          name="memo.default_hour"
          label={t("memo.settings.hour")}
          hint={t("memo.settings.hour.hint")}
          options={HOURS}
        />
        <SelectField
          name="memo.date_order"
          label={t("memo.settings.order")}
          options={(["system", "month_first", "day_first"] as const).map((value) => ({
            value,
            label: t(`memo.settings.order.${value}`),
          }))}
        />
        <SwitchField
          name="memo.china_workdays"
          label={t("memo.settings.workdays")}
          hint={t("memo.settings.workdays.hint")}
        />
        {memo.china_workdays && (
          <TextField
            name="memo.holidays"
            rows={3}
            label={t("memo.settings.holidays")}
            hint={t("memo.settings.holidays.hint")}
            placeholder={t("memo.settings.holidays.example")}
          />
        )}
      </Group>
      <Group title={t("memo.settings.reminders")}>
        <TextField name="memo.snooze_minutes" label={t("memo.settings.snooze")} />
        <TextField
          name="memo.repeat_until_done_minutes"
          label={t("memo.settings.nag")}
          hint={t("memo.settings.nag.hint")}
        />
        <StartAtLoginField />
      </Group>
      <Group title={t("settings.page.model")}>
        <SwitchField
          name="memo.use_model"
          label={t("memo.settings.model")}
          hint={t(model.base_url ? "memo.settings.model.hint" : "memo.settings.model.unset")}
        />
        {memo.use_model && (
          <TextField
            name="memo.persona"
            rows={2}
            label={t("memo.settings.persona")}
            hint={t("memo.settings.persona.hint")}
            placeholder={t("memo.settings.persona.example")}
          />
        )}
      </Group>
    </>
  );
}
