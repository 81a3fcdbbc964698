import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call, can } from "../../backend/ipc";
import { Button } from "../../components/Button";
import { ErrorNote } from "../../components/states";
import { toast } from "../../state/toast";
import { t } from "../../locales";
import { navigate } from "../../state/route";

export function useGhLogin(): UseMutationResult<string, unknown, void> {
  return useMutation({
    mutationFn: () => call("review_sign_in_with_gh"),
    onSuccess: (login) => toast(t("pr.signed_in", { login })),
  });
}

/** The inbox's own short set-up. */
export function SignIn(): ReactNode {
  const login = useGhLogin();
  return (
    <div className="flex flex-col gap-2 border-b p-4">
      <p className="font-medium">{t("pr.sign_in.title")}</p>
      <p className="text-muted">{t("pr.sign_in.hint")}</p>
      {can("review_sign_in_with_gh") ? (
        <div className="flex flex-wrap gap-2">
          <Button variant="primary" busy={login.isPending} onClick={() => login.mutate()}>
            {t("pr.sign_in.gh")}
          </Button>
          <Button onClick={() => navigate("settings", "github")}>{t("pr.sign_in.token")}</Button>
        </div>
      ) : (
        <p className="text-muted">{t("pr.sign_in.elsewhere")}</p>
      )}
      <ErrorNote error={login.error} />
    </div>
  );
}
