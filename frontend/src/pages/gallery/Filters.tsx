import { useQuery } from "@tanstack/react-query";
import { GraduationCap, Search, TriangleAlert, X } from "lucide-react";
import { useEffect, useRef } from "react";

import { useMembers } from "../../api/members";
import { hasRole, useProject } from "../../api/project";
import { Button } from "../../ui/Button";
import { FILM_STATES, STATE_ORDER } from "../../ui/filmStates";
import { plural, SPLIT_NAMES } from "../../ui/format";
import { UrlSelect } from "../../ui/UrlSelect";
import { useUrlState } from "../../ui/useUrlState";
import { filmsQuery } from "./films";
import styles from "./Gallery.module.css";
import { QueueToggle } from "./Queue";

const TYPING_PAUSE_MS = 200;

export function Filters({ matchCount }: { matchCount?: number }) {
  const project = useProject();
  const members = useMembers();
  const { params, update } = useUrlState();
  const people = members.map(({ user_id, username }) => [user_id, username] as const);
  const isTeaching = params.has("teaching");
  const editor = members.find(({ user_id }) => String(user_id) === params.get("editor"));
  return (
    <div role="search" className="row">
      <SearchBox
        value={params.get("search") ?? ""}
        onChange={(search) => update({ search }, { replace: true })}
      />
      {hasRole(project, "labeller") && <QueueToggle />}
      <UrlSelect
        label="State"
        name="state"
        unset="Any state"
        options={STATE_ORDER.map((state) => [state, FILM_STATES[state].title])}
      />
      <UrlSelect
        label="Class"
        name="class_id"
        unset="Any class"
        options={project.classes.map(({ id, name }) => [id, name])}
      />
      <UrlSelect
        label="Assigned to"
        name="assignee"
        unset="Any assignee"
        options={[[0, "Nobody"], ...people]}
      />
      <UrlSelect
        label="Split"
        name="split"
        unset="Any split"
        options={Object.entries(SPLIT_NAMES)}
      />
      {params.has("weld") && (
        <Button aria-pressed onClick={() => update({ weld: null })}>
          Weld {params.get("weld")} <X />
        </Button>
      )}
      {editor && (
        <Button aria-pressed onClick={() => update({ editor: null })}>
          Edited by {editor.username} <X />
        </Button>
      )}
      <Button
        aria-pressed={isTeaching}
        title="Put first the unread films that would teach the model most"
        onClick={() => update({ teaching: isTeaching ? null : "true" })}
      >
        <GraduationCap /> Most to learn
      </Button>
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
    <Button aria-pressed={isOn} onClick={() => update({ outside: isOn ? null : "true" })}>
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
