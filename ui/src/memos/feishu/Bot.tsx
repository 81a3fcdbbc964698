/** The bot that takes memos: who owns it, how each step of its set-up stands, and the mirror. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleX, QrCode } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { FeishuStep } from "../../backend/types/feishu/FeishuStep";
import { Button } from "../../components/Button";
import { Group, Row, SwitchField } from "../../components/fields";
import { errorText, t } from "../../locales";
import { useSettings } from "../../state/status";
import { ByHand } from "./ByHand";
import { ScanDialog } from "./ScanDialog";

/** A code runs out, and another process may die, with no change to tell of it. */
const REFRESH_MS = 5000;

function Step({ step: { name, works, error } }: { step: FeishuStep }): ReactNode {
  return (
    <li className="flex gap-2 py-1 select-text">
      {error ? (
        <CircleX role="img" aria-label={t("feishu.step.failed")} className="mt-0.5 text-danger" />
      ) : works ? (
        <CircleCheck role="img" aria-label={t("feishu.step.works")} className="mt-0.5 text-accent" />
      ) : (
        <CircleDashed className="mt-0.5 text-muted" />
      )}
      <div className="min-w-0 wrap-anywhere">
        <p>{t(`feishu.step.${name}`)}</p>
        {error && <p className="text-xs text-danger">{errorText(error)}</p>}
        {!error && !works && <p className="text-xs text-muted">{t(`feishu.step.${name}.waiting`)}</p>}
      </div>
    </li>
  );
}

export function Bot(): ReactNode {
  const { app_id, owner, mirror } = useSettings().settings.feishu;
  const [scanning, setScanning] = useState(false);
  const status = useQuery({
    queryKey: ["delivery", "feishu"],
    queryFn: () => call("feishu_status"),
    refetchInterval: REFRESH_MS,
  });
  const pairing = useMutation({
    mutationFn: async (wanted: boolean) => void (await call(wanted ? "feishu_pair" : "feishu_unpair")),
  });
  const check = useMutation({ mutationFn: () => call("feishu_check") });
  const code = status.data?.code;
  return (
    <>
      <Group title={t("feishu.setup.title")} hint={t("feishu.setup.hint")}>
        <Row
          label={t("feishu.setup.owner")}
          hint={t(code ? "feishu.setup.code.hint" : owner ? "feishu.setup.paired" : "feishu.setup.no_owner")}
          error={pairing.error ?? status.error ?? undefined}
        >
          {code && <output className="font-mono text-lg tracking-widest select-all">{code}</output>}
          {code || owner ? (
            <Button onClick={() => pairing.mutate(false)}>{t(owner ? "feishu.setup.unpair" : "common.cancel")}</Button>
          ) : (
            <>
              {app_id && (
                <Button busy={pairing.isPending} onClick={() => pairing.mutate(true)}>
                  {t("feishu.setup.code")}
                </Button>
              )}
              <Button variant={app_id ? "plain" : "primary"} icon={QrCode} onClick={() => setScanning(true)}>
                {t("feishu.setup.scan")}
              </Button>
            </>
          )}
        </Row>
        {app_id && (
          <div>
            <Row
              label={t("feishu.setup.steps")}
              hint={owner ? t("feishu.setup.check.hint") : undefined}
              error={check.error ?? undefined}
            >
              <Button busy={check.isPending} onClick={() => check.mutate()}>
                {t("feishu.setup.check")}
              </Button>
            </Row>
            <ul aria-live="polite" className="px-3 pb-2">
              {status.data?.steps.map((step) => (
                <Step key={step.name} step={step} />
              ))}
            </ul>
          </div>
        )}
        {owner && <SwitchField name="feishu.mirror" label={t("feishu.mirror")} hint={t("feishu.mirror.hint")} />}
        {owner && mirror && (
          <SwitchField
            name="feishu.push_mirrored"
            label={t("feishu.mirror.push")}
            hint={t("feishu.mirror.push.hint")}
          />
        )}
        <ByHand />
      </Group>
      {scanning && <ScanDialog onClose={() => setScanning(false)} />}
    </>
  );
}
