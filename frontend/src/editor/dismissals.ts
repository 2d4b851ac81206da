import { Observable } from "../ui/observable";

/** A proposal's id, with true if it is dismissed and false if it is brought back. */
export type Decision = [id: string, isDismissed: boolean];

/** Proposals that are all to be dismissed, or all to be brought back, in one request. */
export interface DismissalBatch {
  ids: string[];
  isDismissed: boolean;
}

/** What the user has decided about one film's proposals, and how much of it the server lacks. */
export class Dismissals {
  /** It outranks what the server last said. */
  readonly decided = new Observable<ReadonlyMap<string, boolean>>(new Map());
  readonly #unsent = new Map<string, boolean>();

  get unsent(): Decision[] {
    return [...this.#unsent];
  }

  get batches(): DismissalBatch[] {
    return [true, false].flatMap((isDismissed) => {
      const ids = this.unsent.filter(([, each]) => each === isDismissed).map(([id]) => id);
      return ids.length > 0 ? [{ ids, isDismissed }] : [];
    });
  }

  add(decisions: readonly Decision[]): void {
    for (const [id, isDismissed] of decisions) this.#unsent.set(id, isDismissed);
    this.decided.set(new Map([...this.decided.get(), ...decisions]));
  }

  /** A decision that was reversed while the batch was on its way is still to be sent. */
  confirm({ ids, isDismissed }: DismissalBatch): void {
    for (const id of ids) if (this.#unsent.get(id) === isDismissed) this.#unsent.delete(id);
  }

  /** Before the server is asked afresh, as a teammate may have decided otherwise since. */
  forgetConfirmed(): void {
    this.decided.set(new Map(this.#unsent));
  }

  discardUnsent(): void {
    this.decided.set(new Map([...this.decided.get()].filter(([id]) => !this.#unsent.has(id))));
    this.#unsent.clear();
  }
}
