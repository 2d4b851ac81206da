import { Observable } from "../ui/observable";
import { type DismissalBatch, Dismissals } from "./dismissals";
import type { Draft, DraftShelf } from "./drafts";
import { sameLabels, type Labels, type Revision } from "./labels";
import { merge, settle, type Choice, type Clash } from "./merge";

/** Why the server took no save. Only "refused" is not worth repeating. */
export interface Failure {
  kind: "unreachable" | "signed-out" | "refused";
  message: string;
}

export type Answer = { kind: "revision" | "outdated"; revision: Revision } | Failure;

export interface LabelServer {
  load(): Promise<Answer>;
  /** With `closing`, the request has to outlive the page. */
  save(baseRevision: number, labels: Labels, closing: boolean): Promise<Answer>;
  dismiss(batch: DismissalBatch, closing: boolean): Promise<Failure | null>;
}

export type SaveState =
  { kind: "saved" | "saving" } | { kind: "clash"; clashes: Clash[]; theirs: Revision } | Failure;

export function isStuck(state: SaveState): boolean {
  return state.kind !== "saved" && state.kind !== "saving";
}

/** Gathers a burst of nudges into one revision. The draft is written at once regardless. */
const SAVE_DELAY_MS = 400;
const RETRY_MS = [1000, 2000, 4000, 8000];
const SAVED: SaveState = { kind: "saved" };
const SAVING: SaveState = { kind: "saving" };

/**
 * One film's labels and dismissed proposals, and the work of getting them to the server. Every edit
 * is in a draft before its call returns, and stays there until the server has confirmed it.
 */
export class LabelStore {
  readonly labels: Observable<Labels>;
  readonly state = new Observable<SaveState>(SAVED);
  /** False while edits exist only in this page, because the browser's storage is full. */
  readonly isDraftKept = new Observable(true);
  /** The boxes outside the weld region, as the server last judged them. */
  readonly outsideIds: Observable<ReadonlySet<string>>;
  /** The number of the newest revision that has been taken in. */
  readonly revision: Observable<number>;
  readonly dismissals = new Dismissals();
  #base: Revision;
  #unconfirmed: Labels[] = [];
  #mustLoad = false;
  #running: Promise<void> | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;

  constructor(
    latest: Revision,
    private readonly server: LabelServer,
    private readonly shelf: DraftShelf,
  ) {
    this.#base = latest;
    this.revision = new Observable(latest.number);
    this.labels = new Observable<Labels>(latest);
    this.outsideIds = new Observable<ReadonlySet<string>>(new Set(latest.outside_region));
    if (this.#adoptDraft()) void this.sync();
  }

  edit(labels: Labels): void {
    this.labels.set(labels);
    this.#saveSoon();
  }

  /** Dismisses proposals, or with false brings them back. */
  dismiss(ids: readonly string[], isDismissed: boolean): void {
    this.dismissals.add(ids.map((id) => [id, isDismissed]));
    this.#saveSoon();
  }

  #saveSoon(): void {
    this.#writeDraft();
    const state = this.state.get();
    if (state.kind === "clash") this.#takeIn(state.theirs);
    else if (state.kind === "saved" || state.kind === "refused") this.state.set(SAVING);
    this.#syncIn(SAVE_DELAY_MS);
  }

  /** Saves now. Resolves when all is saved or cannot be for the moment: `state` says which. */
  sync(): Promise<void> {
    clearTimeout(this.#timer);
    this.#running ??= this.#exchange().finally(() => (this.#running = null));
    return this.#running;
  }

  /** Takes in what others have saved meanwhile. */
  refresh(): Promise<void> {
    this.#mustLoad = true;
    return this.sync();
  }

  /** Saves, and gives the revision that holds `seen`: the one that a review on it must name. */
  async savedRevision(seen = this.labels.get()): Promise<number> {
    await this.sync();
    if (this.state.get().kind !== "saved") {
      throw new Error("Your edits to this film are not saved yet. Try again once they are.");
    }
    if (!sameLabels(seen, this.#base)) {
      throw new Error("Someone changed the labels since you looked. Check them and try again.");
    }
    return this.#base.number;
  }

  /** The last chance as the page closes. If it fails, the draft is saved on the next visit. */
  flush(): void {
    for (const batch of this.dismissals.batches) void this.server.dismiss(batch, true);
    if (!this.#hasLabelEdits() || this.state.get().kind === "clash") return;
    void this.server.save(this.#base.number, this.#noteAttempt(), true);
  }

  settleClash(choice: Choice): void {
    const state = this.state.get();
    if (state.kind !== "clash") return;
    const merged = merge(this.#base, this.labels.get(), state.theirs, this.#unconfirmed);
    this.#rebase(state.theirs, settle(merged, choice));
    void this.sync();
  }

  /** Gives up edits that the server refuses. */
  discardEdits(): void {
    this.dismissals.discardUnsent();
    this.#rebase(this.#base, this.#base);
    void this.refresh();
  }

  async #exchange(): Promise<void> {
    while (this.state.get().kind !== "clash") {
      const [batch] = this.dismissals.batches;
      let failure: Failure | null;
      if (this.#mustLoad || this.#unconfirmed.length > 0) failure = await this.#load();
      else if (this.#hasLabelEdits()) failure = await this.#save();
      else if (batch) failure = await this.#send(batch);
      else if (this.#adoptDraft()) continue;
      else return this.state.set(SAVED);
      if (failure) return this.#fail(failure);
      this.#failures = 0;
    }
  }

  async #load(): Promise<Failure | null> {
    this.#mustLoad = false;
    const answer = await this.server.load();
    if ("revision" in answer) {
      this.#takeIn(answer.revision);
      return null;
    }
    this.#mustLoad = true;
    return answer;
  }

  async #save(): Promise<Failure | null> {
    const sent = this.#noteAttempt();
    const answer = await this.server.save(this.#base.number, sent, false);
    if (!("revision" in answer)) return answer;
    this.#unconfirmed = this.#unconfirmed.filter((attempt) => attempt !== sent);
    // What was edited while the save was under way is the difference from what was sent.
    if (answer.kind === "revision") this.#base = { ...this.#base, ...contentOf(sent) };
    this.#takeIn(answer.revision);
    return null;
  }

  async #send(batch: DismissalBatch): Promise<Failure | null> {
    const failure = await this.server.dismiss(batch, false);
    if (failure) return failure;
    this.dismissals.confirm(batch);
    this.#writeDraft();
    return null;
  }

  #takeIn(theirs: Revision): void {
    const { labels, clashes } = merge(this.#base, this.labels.get(), theirs, this.#unconfirmed);
    if (clashes.length === 0) return this.#rebase(theirs, labels);
    this.#writeDraft();
    this.state.set({ kind: "clash", clashes, theirs });
  }

  #rebase(base: Revision, labels: Labels): void {
    this.#base = base;
    this.revision.set(base.number);
    this.outsideIds.set(new Set(base.outside_region));
    this.#unconfirmed = [];
    if (!sameLabels(labels, this.labels.get())) this.labels.set(labels);
    this.#writeDraft();
    this.state.set(this.#hasEdits() ? SAVING : SAVED);
  }

  #fail(failure: Failure): void {
    // A failed look for other people's edits puts nothing of ours at risk.
    if (!this.#hasEdits()) return this.state.set(SAVED);
    this.state.set(failure);
    if (failure.kind === "refused") return;
    this.#syncIn(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]!);
  }

  #syncIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.sync(), delayMs);
  }

  #hasEdits(): boolean {
    return this.#hasLabelEdits() || this.dismissals.unsent.length > 0;
  }

  #hasLabelEdits(): boolean {
    return this.#unconfirmed.length > 0 || !sameLabels(this.labels.get(), this.#base);
  }

  #noteAttempt(): Labels {
    const attempt = contentOf(this.labels.get());
    this.#unconfirmed.push(attempt);
    this.#writeDraft();
    return attempt;
  }

  #writeDraft(): void {
    if (!this.#hasEdits()) {
      this.shelf.clear();
      return this.isDraftKept.set(true);
    }
    const labels = contentOf(this.labels.get());
    const draft: Draft = {
      base: this.#base,
      labels,
      unconfirmed: this.#unconfirmed,
      dismissals: this.dismissals.unsent,
    };
    this.isDraftKept.set(this.shelf.write(draft));
  }

  #adoptDraft(): boolean {
    const draft = this.shelf.adopt();
    if (!draft) return false;
    this.#base = draft.base;
    this.#unconfirmed = draft.unconfirmed;
    this.#mustLoad = true;
    this.labels.set(draft.labels);
    this.dismissals.add(draft.dismissals ?? []);
    this.state.set(SAVING);
    return true;
  }
}

function contentOf({ is_read, boxes }: Labels): Labels {
  return { is_read, boxes };
}
