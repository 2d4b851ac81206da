import { describe, expect, it } from "vitest";

import { SubmissionGuard } from "./submissionGuard";

function setUp() {
  const guard = new SubmissionGuard<number>();
  const sent: unknown[] = [];
  const submit = (input?: unknown) => guard.submit(input, () => Promise.resolve(sent.push(input)));
  return { guard, sent, submit };
}

describe("SubmissionGuard", () => {
  it("sends a repeat once, and answers both callers", async () => {
    const { sent, submit } = setUp();
    const answers = await Promise.all([submit({ a: 1, b: 2 }), submit({ b: 2, a: 1 })]);
    expect(answers).toEqual([1, 1]);
    expect(sent).toHaveLength(1);
  });

  it("sends every change of mind, so that the last one stands", async () => {
    const { sent, submit } = setUp();
    await Promise.all([submit(true), submit(false), submit(true)]);
    expect(sent).toEqual([true, false, true]);
  });

  it("sends the same again once it has been answered or refused", async () => {
    const { guard, sent, submit } = setUp();
    await expect(guard.submit(1, () => Promise.reject(new Error("No")))).rejects.toThrow("No");
    await submit(1);
    await submit(1);
    expect(sent).toEqual([1, 1]);
  });

  it("sends an edited form at once, and guards that in turn", async () => {
    const { guard, sent, submit } = setUp();
    const first = submit();
    guard.release();
    void guard.submit(undefined, () => new Promise(() => sent.push("edited")));
    await first;
    void submit();
    expect(sent).toEqual([undefined, "edited"]);
  });
});
