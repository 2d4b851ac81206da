import { hashKey } from "@tanstack/react-query";

/** Keeps one action from being sent again while it is still on its way. */
export class SubmissionGuard<Result> {
  private latest: { key: string; outcome: Promise<Result> } | null = null;

  /** Calls `send`, unless `input` repeats the latest one and that is unanswered: they then share it. */
  submit(input: unknown, send: () => Promise<Result>): Promise<Result> {
    const key = hashKey([input]);
    if (this.latest?.key === key) return this.latest.outcome;
    const outcome: Promise<Result> = send().finally(() => {
      if (this.latest?.outcome === outcome) this.release();
    });
    this.latest = { key, outcome };
    return outcome;
  }

  /** Lets the next submission through, as when the form has been edited. */
  release(): void {
    this.latest = null;
  }
}
