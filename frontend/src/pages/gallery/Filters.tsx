import { useQuery } from "@tanstack/react-query";
import { Search, TriangleAlert } from "lucide-react";
import { useEffect, useRef } from "react";

import { useProject } from "../../api/project";
import { Button } from "../../ui/Button";
import { plural, SPLIT_NAMES } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import { useUrlState } from "../../ui/useUrlState";
import { filmsQuery } from "./films";
import styles from "./Gallery.module.css";

const TYPING_PAUSE_MS = 200;
const READ_OPTIONS = [
  ["", "All"],
  ["no", "Not read"],
  ["yes", "Read"],
] as const;

export function Filters({ matchCount }: { matchCount?: number }) {
  const { params, update } = useUrlState();
  return (
    <div role="search" className="row">
      <SearchBox
        value={params.get("search") ?? ""}
        onChange={(search) => update({ search }, { replace: true })}
      />
      <Segmented
        label="Reading"
        value={params.get("read") ?? ""}
        options={READ_OPTIONS}
        onChange={(read) => update({ read })}
      />
      <Segmented
        label="Split"
        value={params.get("split") ?? ""}
        options={[["", "Any split"], ...Object.entries(SPLIT_NAMES)]}
        onChange={(split) => update({ split })}
      />
      <OutsideFilter />
      <span role="status" className="muted">
        {matchCount !== undefined && plural(matchCount, "film")}
      </span>
    </div>
  );
}

/** Offered only while some film needs it. */
function OutsideFilter() {
  const { params, update } = useUrlState();
  const count = useQuery(filmsQuery(useProject().id, { outside: true, page_size: 1 })).data?.count;
  const isOn = params.has("outside");
  if (!count && !isOn) return null;
  return (
    <Button aria-pressed={isOn} onClick={() => update({ outside: isOn ? null : 1 })}>
      <TriangleAlert /> Labels outside the weld region
    </Button>
  );
}

function SearchBox({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);

  // Follow the URL (Back, "Show all films"), but never overwrite what is being typed.
  useEffect(() => {
    if (input.current && timer.current === undefined) input.current.value = value;
  }, [value]);

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent) => {
      if (event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current?.select();
    };
    window.addEventListener("keydown", focusOnSlash);
    return () => {
      window.removeEventListener("keydown", focusOnSlash);
      window.clearTimeout(timer.current);
    };
  }, []);

  return (
    <div className={styles.search}>
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search by name or weld"
        aria-keyshortcuts="/"
        placeholder="Name or weld"
        onChange={({ target }) => {
          window.clearTimeout(timer.current);
          timer.current = window.setTimeout(() => {
            timer.current = undefined;
            onChange(target.value);
          }, TYPING_PAUSE_MS);
        }}
      />
      <kbd aria-hidden>/</kbd>
    </div>
  );
}
