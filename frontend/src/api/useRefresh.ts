import { type QueryKey, useQueryClient } from "@tanstack/react-query";

/** A function that reloads everything cached below `queryKey`. */
export function useRefresh(queryKey: QueryKey): () => Promise<void> {
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries({ queryKey });
}
