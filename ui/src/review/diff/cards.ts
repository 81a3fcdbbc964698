/** All that stands between a diff's lines: findings, GitHub's threads, the user's comments and the model's answers. */
import type { Conversation } from "../../backend/types/review/Conversation";
import type { Finding } from "../../backend/types/review/Finding";
import type { ModelAnswer } from "../../backend/types/review/ModelAnswer";
import type { OwnComment } from "../../backend/types/review/OwnComment";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import type { ReviewPlace } from "../../backend/types/review/ReviewPlace";
import type { ReviewThread } from "../../backend/types/review/ReviewThread";
import type { Worksheet } from "../../backend/types/review/Worksheet";

export type Card = {
  key: string;
  place: ReviewPlace;
  /** Its lines are not this diff's, so it quotes its own code. */
  apart: boolean;
} & (
  | { kind: "finding"; finding: Finding }
  | { kind: "thread"; thread: ReviewThread }
  | { kind: "comment"; comment: OwnComment }
  | { kind: "answer"; answer: ModelAnswer }
);

export const findingKey = (id: number): string => `finding ${id}`;

export const placeOf = ({ path, line, end_line }: Finding): ReviewPlace => ({ path, side: "new", line, end_line });

export function placeName({ path, line, end_line: end }: ReviewPlace): string {
  return line === 0 ? path : `${path}:${line}${end > line ? `–${end}` : ""}`;
}

/** With `newSideOnly`, the diff's old side is not the pull request's, as in the changes since a review. */
export function cardsOf(
  review: Pick<ReviewDetail, "findings" | "dismissed" | "head">,
  conversation: Conversation | undefined,
  sheet: Worksheet | undefined,
  newSideOnly: boolean,
): Card[] {
  const findings = [...review.findings, ...review.dismissed].sort((a, b) => a.id - b.id);
  const isOfOtherHead = conversation?.head !== review.head;
  const cards: Card[] = [
    ...findings.map((finding): Card => {
      return { kind: "finding", key: findingKey(finding.id), place: placeOf(finding), apart: false, finding };
    }),
    ...(conversation?.threads ?? []).map((thread): Card => {
      const apart = thread.outdated || isOfOtherHead;
      return { kind: "thread", key: `thread ${thread.id}`, place: thread.place, apart, thread };
    }),
    ...(sheet?.answers ?? []).map((answer): Card => {
      return { kind: "answer", key: `answer ${answer.asked_at}`, place: answer.place, apart: false, answer };
    }),
    ...(sheet?.comments ?? []).map((comment): Card => {
      return { kind: "comment", key: `comment ${comment.id}`, place: comment.place, apart: comment.outdated, comment };
    }),
  ];
  return cards.map((card) => (newSideOnly && card.place.side === "old" ? { ...card, apart: true } : card));
}
