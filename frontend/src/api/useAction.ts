// eslint-disable-next-line no-restricted-imports -- This is the one wrapper.
import { type MutateOptions, useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useMemo } from "react";

import { SubmissionGuard } from "./submissionGuard";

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
    const mutate = (input: Input, then?: MutateOptions<Result, Error, Input>) =>
      void mutateAsync(input, then).catch(() => {});
    const reset = () => {
      guard.release();
      forget();
    };
    return { mutate, mutateAsync, reset };
  }, [send, forget]);
  return { ...mutation, ...guarded };
}
