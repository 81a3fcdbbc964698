/** What the user has filled in for a new task. It is kept as a draft, so it must read back from any text. */
import type { CoreCommands } from "../../backend/types/CoreCommands";
import type { Depth } from "../../backend/types/research/Depth";
import type { Engine } from "../../backend/types/research/Engine";
import type { PhaseModels } from "../../backend/types/research/PhaseModels";
import type { TaskOptions } from "../../backend/types/research/TaskOptions";

/** Null and empty stand for the setting. */
export interface Request {
  goal: string;
  depth: Depth | null;
  engine: Engine | null;
  docs: string[];
  docsOnly: boolean;
  encoding: string | null;
  allowPrivate: boolean;
  reviewPlan: boolean | null;
  language: string;
  since: string;
  include: string;
  exclude: string;
  budget: string;
  models: PhaseModels;
}

const BLANK: Request = {
  goal: "",
  depth: null,
  engine: null,
  docs: [],
  docsOnly: false,
  encoding: null,
  allowPrivate: false,
  reviewPlan: null,
  language: "",
  since: "",
  include: "",
  exclude: "",
  budget: "",
  models: { plan: "", research: "", draft: "", critique: "", revise: "" },
};

export function readRequest(draft: string): Request {
  try {
    return { ...BLANK, ...(JSON.parse(draft) as Partial<Request>) };
  } catch {
    return BLANK;
  }
}

export function splitWords(text: string): string[] {
  return text.split(/[\s,，、]+/).filter(Boolean);
}

/** Keeps a typed budget to digits, and to what the core's integer holds. */
export function budgetDigits(text: string): string {
  return text.replace(/\D/g, "").slice(0, 8);
}

export function isDay(text: string): boolean {
  const time = Date.parse(text);
  return !Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === text;
}

export function optionsOf(request: Request): TaskOptions {
  return {
    depth: request.depth,
    engine: request.engine,
    docs: request.docs,
    docs_only: request.docsOnly && request.docs.length > 0,
    allow_private_hosts: request.allowPrivate,
    review_plan: request.reviewPlan,
    language: request.language.trim(),
    since: request.since || null,
    include_domains: splitWords(request.include),
    exclude_domains: splitWords(request.exclude),
    token_budget: request.budget ? Number(request.budget) : null,
    models: request.models,
  };
}

/** The same for a browser, which may name no path, engine, model or private host. */
export function remoteTaskOf(request: Request, uploads: number): CoreCommands["research_new"]["input"] {
  const { depth, review_plan, language, since, include_domains, exclude_domains, token_budget } = optionsOf(request);
  const options = { depth, review_plan, language, since, include_domains, exclude_domains, token_budget };
  const docs_only = request.docsOnly && request.docs.length + uploads > 0;
  return { ...options, goal: request.goal, addresses: request.docs, docs_only, encoding: request.encoding };
}

/** How many of the folded-away options are set, so that none applies unseen. */
export function countOptions(request: Request): number {
  const { engine, allowPrivate, reviewPlan, language, since, include, exclude, budget, models } = request;
  const values = [engine, allowPrivate, reviewPlan !== null, language, since, include, exclude, budget];
  return [...values, ...Object.values(models)].filter(Boolean).length;
}
