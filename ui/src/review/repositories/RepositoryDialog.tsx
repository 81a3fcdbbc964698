/** What the user has chosen for one repository, kept on this computer. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { changeRepoSettings } from "../../backend/repositories";
import { call } from "../../backend/ipc";
import type { RepoSettingsChange } from "../../backend/types/review/RepoSettingsChange";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Switch, TextArea } from "../../components/inputs";
import { ErrorNote, Loaded, Note } from "../../components/states";
import { errorText, t } from "../../locales";
import { Group, Row } from "../../components/fields";

const SWITCHES = ["auto_post", "commit_status", "labels"] as const;
const EXAMPLE = `review:
  level: strict
  ignore_files: ["**/migrations/*.py"]
  reviewers:
    - paths: ["payments/**"]
      users: [octocat]`;

export function RepositoryDialog({ repo, onClose }: { repo: string; onClose: () => void }): ReactNode {
  const stored = useQuery({
    queryKey: ["review", "repository", repo],
    queryFn: () => call("review_repo_settings", { repo }),
  });
  const [changed, setChanged] = useState<RepoSettingsChange>({});
  const save = useMutation({
    mutationFn: () => changeRepoSettings(repo, changed),
    onSuccess: (warnings) => warnings.length === 0 && onClose(),
  });
  return (
    <Dialog
      title={t("pr.repo.title", { repo })}
      onClose={onClose}
      wide
      footer={
        <>
          <Button onClick={onClose}>{t(save.isSuccess ? "common.close" : "common.cancel")}</Button>
          <Button variant="primary" onClick={() => save.mutate()}>
            {t("common.save")}
          </Button>
        </>
      }
    >
      <ErrorNote error={save.error} />
      {save.data?.map((warning, index) => (
        <Note key={index} tone="warning">
          {t("pr.repo.saved_with", { warning: errorText(warning) })}
        </Note>
      ))}
      <Loaded query={stored}>
        {(before) => {
          const settings = { ...before, ...changed };
          return (
            <>
              <Group>
                {SWITCHES.map((name) => (
                  <Row key={name} label={t(`pr.repo.${name}`)} hint={t(`pr.repo.${name}.hint`)}>
                    <Switch
                      label={t(`pr.repo.${name}`)}
                      checked={settings[name]}
                      onChange={(on) => setChanged({ ...changed, [name]: on })}
                    />
                  </Row>
                ))}
              </Group>
              <div>
                <p>{t("pr.repo.config")}</p>
                <p className="text-xs text-muted">{t("pr.repo.config.hint")}</p>
              </div>
              <TextArea
                rows={7}
                wrap="off"
                aria-label={t("pr.repo.config")}
                placeholder={EXAMPLE}
                value={settings.config}
                onChange={(event) => setChanged({ ...changed, config: event.target.value })}
                className="font-mono text-xs"
              />
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
