/** Form controls. Each needs a label: wrap it in one, or pass `aria-label`. */
import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { isSubmit } from "../state/keyboard";

const BOX = "min-w-0 rounded-md border bg-surface px-2 disabled:text-muted";

interface Submits {
  /** Called for a real Enter, never for the one that picks a pinyin candidate. */
  onEnter?: () => void;
}

function submitOn<E>(
  onEnter?: () => void,
  onKeyDown?: (event: KeyboardEvent<E>) => void,
): (event: KeyboardEvent<E>) => void {
  return (event) => {
    onKeyDown?.(event);
    if (!onEnter || event.defaultPrevented || !isSubmit(event.nativeEvent)) return;
    event.preventDefault();
    onEnter();
  };
}

export function Input({ onEnter, onKeyDown, className = "", ...rest }: ComponentProps<"input"> & Submits): ReactNode {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      onKeyDown={submitOn(onEnter, onKeyDown)}
      className={`${BOX} h-7 phone:h-11 ${className}`}
      {...rest}
    />
  );
}

/** With `onEnter`, Shift+Enter makes a new line. */
export function TextArea({
  onEnter,
  onKeyDown,
  className = "",
  ...rest
}: ComponentProps<"textarea"> & Submits): ReactNode {
  return (
    <textarea
      spellCheck={false}
      onKeyDown={submitOn(onEnter, onKeyDown)}
      className={`${BOX} resize-none py-1.5 ${className}`}
      {...rest}
    />
  );
}

export function SearchInput({ className = "", ...rest }: ComponentProps<typeof Input>): ReactNode {
  return (
    <div className={`relative min-w-0 ${className}`}>
      <Search className="pointer-events-none absolute top-1/2 left-2 -translate-y-1/2 text-muted" />
      <Input aria-label={rest.placeholder} className="w-full pl-7" {...rest} />
    </div>
  );
}

export interface Option<T extends string> {
  value: T;
  label: string;
}

interface ChoiceProps<T extends string> {
  value: T;
  options: Option<T>[];
  onChange: (value: T) => void;
  label: string;
  disabled?: boolean;
  className?: string;
}

export function Select<T extends string>({
  value,
  options,
  onChange,
  label,
  disabled,
  className = "",
}: ChoiceProps<T>): ReactNode {
  return (
    <span className={`relative inline-flex min-w-0 ${className}`}>
      <select
        aria-label={label}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value as T)}
        className={`${BOX} h-7 w-full appearance-none truncate pr-7 phone:h-11`}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-1.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

/** A choice among a few, all in sight. */
export function Segmented<T extends string>({
  value,
  options,
  onChange,
  label,
  disabled,
  className = "",
}: ChoiceProps<T>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className={`inline-flex h-7 shrink-0 gap-0.5 rounded-md border bg-surface p-0.5 phone:h-11 ${className}`}
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          disabled={disabled}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="rounded px-2.5 whitespace-nowrap text-muted hover:text-text aria-pressed:bg-selected aria-pressed:text-accent"
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

interface SwitchProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  label: string;
  disabled?: boolean;
}

export function Switch({ checked, onChange, label, disabled }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      aria-label={label}
      disabled={disabled}
      onClick={() => onChange(!checked)}
      className={`relative flex h-5 w-9 phone:after:absolute phone:after:-inset-3 shrink-0 items-center rounded-full border px-0.5 outline-offset-2 transition-colors disabled:opacity-50 ${checked ? "border-accent bg-accent" : "bg-raised"}`}
    >
      <span
        className={`size-3.5 rounded-full transition-transform ${checked ? "translate-x-4 bg-on-accent" : "bg-muted"}`}
      />
    </button>
  );
}
