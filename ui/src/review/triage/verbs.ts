/** What can be done to each kind of row. A card's buttons, its keys and the palette all come from here. */
import { Check, ClipboardCopy, MessageSquarePlus, Pencil, Reply, Sparkles, Undo2, Wrench, X } from "lucide-react";
import { copyText } from "../../backend/clipboard";
import { call, can } from "../../backend/ipc";
import type { Finding } from "../../backend/types/review/Finding";
import type { OwnComment } from "../../backend/types/review/OwnComment";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import type { ReviewPlace } from "../../backend/types/review/ReviewPlace";
import type { ReviewThread } from "../../backend/types/review/ReviewThread";
import { t, type TextKey } from "../../locales";
import { toast } from "../../state/toast";
import { rereadConversation } from "../conversation/useConversation";
import { findingKey, placeName, placeOf } from "../diff/cards";
import type { Row } from "../diff/layout";
import type { Selection } from "../diff/selection";
import type { Cursor } from "../diff/useCursor";
import type { Verb } from "./Card";
import type { Writing } from "./Composer";
import { decide } from "./decisions";

/** What verbs act through. */
export interface Desk {
  review: ReviewDetail;
  rows: Row[];
  cursor: Cursor;
  applied: number[];
  write: (writing: Writing) => void;
  open: (dialog: "edit" | "dismiss") => void;
}

function verb(
  key: TextKey,
  icon: Verb["icon"],
  keys: string | undefined,
  run: () => unknown,
  title: TextKey = key,
): Verb {
  return { id: key, label: t(key), title: t(title), icon, keys, run };
}

export async function copyPrompt(id: number, finding: number | null): Promise<void> {
  await copyText(call("review_agent_prompt", { id, finding }));
  toast(t("common.copied"));
}

export function verbsOf(row: Row, desk: Desk): Verb[] {
  switch (row.kind) {
    case "finding":
      return findingVerbs(row.finding, desk);
    case "thread":
      return threadVerbs(row.thread, desk);
    case "comment":
      return commentVerbs(row.comment, desk);
    case "answer":
      return [ask(row.place, row.answer.finding, desk, "pr.ask.more")];
    case "filtered":
      return [verb("pr.restore", Undo2, "u", () => restore(row.finding.id, desk), "pr.restore.action")];
    default:
      return [];
  }
}

export function lineVerbs({ place, code }: Selection, desk: Desk): Verb[] {
  const { id, subject, pull } = desk.review;
  const comment = (): void =>
    desk.write({
      key: `review.comment.${subject}.${place.side}.${placeName(place)}`,
      label: t("pr.comment.label"),
      about: placeName(place),
      button: t("pr.comment.add"),
      code: pull && place.side === "new" ? code : undefined,
      send: async (text) =>
        desk.cursor.go(`comment ${(await call("review_add_comment", { id, place, text })).id}`, "auto"),
    });
  return [verb("pr.comment", MessageSquarePlus, "c", comment, "pr.comment.action"), ask(place, null, desk)];
}

function ask(place: ReviewPlace, finding: number | null, desk: Desk, label: TextKey = "pr.ask"): Verb {
  const { id } = desk.review;
  const send = async (text: string): Promise<void> => {
    const answer = await (finding === null
      ? call("review_ask_about_lines", { id, place, text })
      : call("review_ask_about_finding", { id: finding, text }));
    desk.cursor.go(`answer ${answer.asked_at}`, "center");
  };
  const key = `review.ask.${id}.${placeName(place)}`;
  const write = (): void =>
    desk.write({ key, label: t("pr.ask.label"), about: placeName(place), button: t("pr.ask"), send });
  return verb(label, Sparkles, "q", write, "pr.ask.action");
}

function findingVerbs(finding: Finding, desk: Desk): Verb[] {
  const { review, rows, cursor } = desk;
  const { id, triage } = finding;
  const reopen = verb("pr.reopen", Undo2, undefined, () => decide(finding, { action: "reopen" }));
  if (triage.state === "dismissed") return [reopen];
  const accept = async (): Promise<void> => {
    await decide(finding, { action: "accept" });
    const later = rows.slice(rows.findIndex(({ key }) => key === findingKey(id)) + 1);
    cursor.go(later.find((row) => row.kind === "finding" && row.finding.triage.state === "open")?.key, "center");
  };
  const revert = async (): Promise<void> => {
    await call("review_revert", { id });
    toast(t("finish.did.revert"));
  };
  const apply = async (): Promise<void> => {
    await call("review_apply", { id });
    toast(t("finish.did.apply"), revert);
  };
  const applying = desk.applied.includes(id)
    ? verb("pr.revert", Undo2, "shift+a", revert)
    : verb("pr.apply", Wrench, "shift+a", apply, "pr.apply.action");
  return [
    triage.state === "open" ? verb("pr.accept", Check, "a", accept, "pr.accept.action") : reopen,
    verb("pr.edit", Pencil, "e", () => desk.open("edit"), "pr.edit.action"),
    verb("pr.dismiss", X, "d", () => desk.open("dismiss"), "pr.dismiss.action"),
    ...(review.kind === "checkout" && finding.suggestion !== null && can("review_apply") ? [applying] : []),
    ask(placeOf(finding), id, desk),
    verb("pr.prompt", ClipboardCopy, "y", () => copyPrompt(review.id, id), "pr.prompt.action"),
  ];
}

function threadVerbs(thread: ReviewThread, desk: Desk): Verb[] {
  const at = { pull: desk.review.subject, thread: thread.id };
  const send = async (body: string): Promise<void> => {
    await call("review_reply", { ...at, body });
    await rereadConversation();
    toast(t("finish.did.reply"));
  };
  const reply = (): void =>
    desk.write({
      key: `review.reply.${thread.id}`,
      label: t("pr.reply.label"),
      about: placeName(thread.place),
      button: t("pr.reply.send"),
      send,
    });
  const setResolved = (resolved: boolean): Promise<void> =>
    call("review_resolve", { ...at, resolved }).then(rereadConversation);
  const toggle = async (): Promise<void> => {
    await setResolved(!thread.resolved);
    toast(t(thread.resolved ? "finish.did.unresolve" : "finish.did.resolve"), () => setResolved(thread.resolved));
  };
  return [
    ...(thread.can_reply ? [verb("pr.reply", Reply, "c", reply)] : []),
    ...(thread.can_resolve ? [verb(thread.resolved ? "pr.unresolve" : "pr.resolve", Check, "shift+d", toggle)] : []),
  ];
}

function commentVerbs({ id, place, body }: OwnComment, desk: Desk): Verb[] {
  const edit = (): void =>
    desk.write({
      key: `review.comment.${id}`,
      label: t("pr.comment.label"),
      about: placeName(place),
      button: t("common.save"),
      was: body,
      send: (text, was) => call("review_edit_comment", { id, text, was: was ?? null }),
    });
  const discard = async (): Promise<void> => {
    await call("review_discard_comment", { id, discarded: true });
    toast(t("pr.comment.deleted"), () => call("review_discard_comment", { id, discarded: false }));
  };
  return [verb("common.edit", Pencil, "e", edit), verb("common.delete", X, "d", discard)];
}

async function restore(id: number, desk: Desk): Promise<void> {
  await call("review_restore", { id, restored: true });
  desk.cursor.go(findingKey(id), "center");
  toast(t("pr.restored"), () => call("review_restore", { id, restored: false }));
}
