/** The frame of whatever stands between a diff's lines, and the pieces that such cards are made of. */
import type { ReactNode } from "react";
import { Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import type { Action } from "../../state/actions";
import { attempt } from "../../state/toast";

/** An action on one card. Its key works while the card is selected. */
export interface Verb extends Action {
  /** On its button; `title` is for the palette. */
  label: string;
}

export interface CardFrame {
  selected: boolean;
  verbs: Verb[];
  onSelect: () => void;
}

interface CardProps extends CardFrame {
  label: string;
  heading: ReactNode;
  children?: ReactNode;
}

export function Card({ label, heading, selected, verbs, onSelect, children }: CardProps): ReactNode {
  return (
    <div className="px-3 py-2 phone:px-2">
      <article
        aria-label={label}
        aria-current={selected || undefined}
        onClickCapture={onSelect}
        className={`flex max-w-3xl flex-col gap-1.5 rounded-lg border bg-surface px-3 pt-2.5 ${verbs.length > 0 ? "pb-1.5" : "pb-2.5"} ${selected ? "border-accent ring-1 ring-accent" : ""}`}
      >
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">{heading}</div>
        {children}
        {verbs.length > 0 && (
          <div className="-mx-2.5 flex flex-wrap">
            {verbs.map(({ id, label, keys, run }) => (
              <Button key={id} variant="quiet" onClick={() => void attempt(run)}>
                {label}
                {selected && keys && <Kbd keys={keys} />}
              </Button>
            ))}
          </div>
        )}
      </article>
    </div>
  );
}

/** Text in which only `code` is marked up. */
export function Prose({ text, className = "" }: { text: string; className?: string }): ReactNode {
  return (
    <p className={`leading-relaxed wrap-anywhere whitespace-pre-wrap select-text ${className}`}>
      {text.split(/`([^`\n]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="rounded bg-raised px-1 font-mono text-xs">
            {part}
          </code>
        ),
      )}
    </p>
  );
}

export function Code({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure className="rounded-md bg-raised px-2.5 py-1.5 text-xs">
      <figcaption className="wrap-anywhere text-muted">{label}</figcaption>
      <pre className="font-mono leading-5 wrap-anywhere whitespace-pre-wrap select-text">{text}</pre>
    </figure>
  );
}
