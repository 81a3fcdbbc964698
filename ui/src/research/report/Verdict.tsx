import type { ReactNode } from "react";
import type { RatedClaim } from "../../backend/types/research/RatedClaim";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { VERDICTS } from "../words";

export function Verdict({ claim: { verdict } }: { claim: RatedClaim }): ReactNode {
  const { tone, icon } = VERDICTS[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {t(`claim.verdict.${verdict}`)}
    </Badge>
  );
}
