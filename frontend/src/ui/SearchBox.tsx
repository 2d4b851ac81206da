import { Search } from "lucide-react";
import { useEffect, useRef } from "react";

import styles from "./SearchBox.module.css";
import { useShortcuts } from "./useShortcuts";
import { useUrlState } from "./useUrlState";

const TYPING_PAUSE_MS = 200;

/** A filter that lives in the address, as `search`. */
export function SearchBox({ label, placeholder }: { label: string; placeholder: string }) {
  const { params, update } = useUrlState();
  const value = params.get("search") ?? "";
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);

  // Follow the URL (Back, "Show all films"), but never overwrite what is being typed.
  useEffect(() => {
    if (input.current && timer.current === undefined) input.current.value = value;
  }, [value]);

  useEffect(() => () => window.clearTimeout(timer.current), []);
  useShortcuts([{ keys: ["/"], description: "Search", run: () => input.current?.select() }]);

  return (
    <div className={styles.search}>
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={placeholder}
        onChange={({ target }) => {
          window.clearTimeout(timer.current);
          timer.current = window.setTimeout(() => {
            timer.current = undefined;
            update({ search: target.value }, { replace: true });
          }, TYPING_PAUSE_MS);
        }}
      />
      <kbd aria-hidden>/</kbd>
    </div>
  );
}
