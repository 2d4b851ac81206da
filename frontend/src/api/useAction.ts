// eslint-disable-next-line no-restricted-imports -- This is the one wrapper.
import { type MutateOptions, useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useMemo } from "react";

import { SubmissionGuard } from "./submissionGuard";

/**
 * A quick server answers between the two clicks of a double click. The second would then repeat
 * the action, take it back, or do it to the row that has moved under the pointer.
 */
function isSecondClick(): boolean {
  const { event } = window;
  const isRepeat = event instanceof MouseEvent && event.detail > 1;
  return isRepeat && (event.target as Element).closest("button") !== null;
}

/**
 * `useMutation`, with repeats dropped. Every write that a user starts goes through this.
 *
 * A disabled button is no guard, since a quick second click arrives before React has drawn it.
 */
export function useAction<Result, Input = void>(options: UseMutationOptions<Result, Error, Input>) {
  const mutation = useMutation(options);
  const { mutateAsync: send, reset: forget } = mutation;
  const guarded = useMemo(() => {
    const guard = new SubmissionGuard<Result>();
    const mutateAsync = (input: Input, then?: MutateOptions<Result, Error, Input>) =>
      guard.submit(input, () => send(input, then));
    // The failure is shown from `error`.
    const mutate = (input: Input, then?: MutateOptions<Result, Error, Input>) => {
      if (!isSecondClick()) mutateAsync(input, then).catch(() => {});
    };
    const reset = () => {
      guard.release();
      forget();
    };
    return { mutate, mutateAsync, reset };
  }, [send, forget]);
  return { ...mutation, ...guarded };
}
