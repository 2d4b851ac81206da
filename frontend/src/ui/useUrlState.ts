import { useSearchParams } from "react-router";

type Changes = Record<string, string | number | null>;

/** The page's query string. Any change but a turn of the page goes back to the first page. */
export function useUrlState() {
  const [params, setParams] = useSearchParams();
  const update = (changes: Changes, options?: { replace: boolean }) => {
    // Read afresh, because a delayed caller's `params` may have been overtaken.
    const next = new URLSearchParams(window.location.search);
    next.delete("page");
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") next.delete(name);
      else next.set(name, String(value));
    }
    setParams(next, options);
  };
  const page = Math.max(1, Math.floor(Number(params.get("page"))) || 1);
  return { params, page, update };
}
