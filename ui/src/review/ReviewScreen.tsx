/** The route's item is `OWNER/REPO#N`, a review's id, `figures`, or the name of a dialog. */
import { useQuery } from "@tanstack/react-query";
import { BookMarked, ChartLine, Eye, GitPullRequest, History, Inbox, Plus, User } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { DetailPane, SidebarItem, SidebarSection } from "../components/panes";
import { Empty } from "../components/states";
import { t } from "../locales";
import { navigate, useRoute } from "../state/route";
import { useKept } from "../state/kept";
import { Figures } from "./figures/Figures";
import { BatchDialog } from "./inbox/BatchDialog";
import { InboxPane, type View } from "./inbox/InboxPane";
import { NewReviewDialog } from "./NewReviewDialog";
import { RepositoryPicker } from "./repositories/RepositoryPicker";
import { listHidden, ReviewPane } from "./ReviewPane";

const VIEWS = { all: Inbox, mine: User, requested: Eye, repositories: BookMarked, history: History };
const DIALOGS = { open: BatchDialog, new: NewReviewDialog, repositories: RepositoryPicker };

export default function ReviewScreen(): ReactNode {
  const { item } = useRoute();
  const [view, setView] = useKept<View>("review.view", "all");
  const query = useQuery({ queryKey: ["review", "inbox"], queryFn: () => call("review_inbox") });

  // A dialog opens over whatever was shown, and closing it goes back there.
  const Dialog = item !== null && Object.hasOwn(DIALOGS, item) ? DIALOGS[item as keyof typeof DIALOGS] : undefined;
  const [shown, setShown] = useState<string | null>(null);
  if (!Dialog && shown !== item) setShown(item);

  const hidden = listHidden.useValue() && shown !== null;
  const count = (name: View): number | undefined =>
    query.data?.pulls.filter((pull) => name === "all" || pull.sections.some((section) => section === name)).length;
  const open = (name: View): void => {
    setView(name);
    listHidden.set(false);
    if (shown === "figures") navigate("review");
  };
  return (
    <>
      <SidebarSection>
        {(Object.keys(VIEWS) as View[]).map((name) => (
          <SidebarItem
            key={name}
            icon={VIEWS[name]}
            label={t(`pr.view.${name}`)}
            count={count(name)}
            active={name === view && shown !== "figures"}
            onClick={() => open(name)}
          />
        ))}
        <SidebarItem
          icon={ChartLine}
          label={t("pr.figures")}
          active={shown === "figures"}
          onClick={() => navigate("review", "figures")}
        />
      </SidebarSection>
      {shown === "figures" ? (
        <Figures />
      ) : (
        <>
          <InboxPane query={query} view={view} selected={shown} hidden={hidden} />
          <DetailPane label={t("pr.detail")}>
            {shown === null ? (
              <Empty icon={GitPullRequest} title={t("pr.none.title")} hint={t("pr.none.hint")}>
                <Button icon={Plus} onClick={() => navigate("review", "new")}>
                  {t("pr.new")}
                </Button>
              </Empty>
            ) : (
              <ReviewPane key={shown} item={shown} />
            )}
          </DetailPane>
        </>
      )}
      {Dialog && <Dialog onClose={() => navigate("review", shown)} />}
    </>
  );
}
