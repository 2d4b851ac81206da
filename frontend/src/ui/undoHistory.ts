import { ApiError } from "../api/client";
import { Observable } from "./observable";

/** One thing that the user did. A step that needs the server returns a promise. */
export interface UndoStep {
  undo(): void | Promise<void>;
  redo(): void | Promise<void>;
}

type Direction = "undo" | "redo";
type Steps = Record<Direction, readonly UndoStep[]>;

/** All that the user has done on a page, of whatever kind, so that undo takes back the last of it. */
export class UndoHistory extends Observable<Steps> {
  /** Why the last undo or redo did not do all that it should. */
  readonly failure = new Observable<Error | null>(null);
  #lastRequest: Promise<unknown> = Promise.resolve();

  constructor() {
    super({ undo: [], redo: [] });
  }

  /** Adds a step that has just been done. */
  record(step: UndoStep): void {
    this.failure.set(null);
    this.set({ undo: [...this.get().undo, step], redo: [] });
  }

  /**
   * Does a step on the server. `send` carries out an order, and gives the order that takes it back.
   * The step can be undone at once, as requests go in turn.
   */
  async perform<Order>(order: Order, send: (order: Order) => Promise<Order>): Promise<void> {
    let isDone = false;
    const bringTo = (wanted: boolean) =>
      this.#inTurn(async () => {
        if (isDone === wanted) return;
        order = await send(order);
        isDone = wanted;
      });
    const step = { undo: () => bringTo(false), redo: () => bringTo(true) };
    this.record(step);
    try {
      await step.redo();
    } catch (error) {
      this.forget(step);
      throw error;
    }
  }

  forget(step: UndoStep): void {
    const { undo, redo } = this.get();
    const isOther = (other: UndoStep) => other !== step;
    this.set({ undo: undo.filter(isOther), redo: redo.filter(isOther) });
  }

  /** After something that can't be undone, so that undo doesn't reach past it. */
  clear(): void {
    this.set({ undo: [], redo: [] });
  }

  undo(): void {
    void this.#travel("undo", "redo");
  }

  redo(): void {
    void this.#travel("redo", "undo");
  }

  async #travel(from: Direction, to: Direction): Promise<void> {
    const step = this.get()[from].at(-1);
    if (!step) return;
    this.failure.set(null);
    this.#move(step, to);
    try {
      await step[from]();
    } catch (error) {
      if (error instanceof ApiError && error.isTransient) this.#move(step, from);
      else this.forget(step);
      this.failure.set(error as Error);
    }
  }

  #move(step: UndoStep, to: Direction): void {
    this.forget(step);
    this.set({ ...this.get(), [to]: [...this.get()[to], step] });
  }

  #inTurn(request: () => Promise<void>): Promise<void> {
    const answered = this.#lastRequest.then(request);
    this.#lastRequest = answered.catch(() => {});
    return answered;
  }
}
