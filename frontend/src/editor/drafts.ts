import type { Decision } from "./dismissals";
import { newId, type Labels, type Revision } from "./labels";

/** Edits that the server has not confirmed, with what is needed to merge them later. */
export interface Draft {
  base: Revision;
  labels: Labels;
  /** Saves that were sent and never answered. */
  unconfirmed: Labels[];
  dismissals?: Decision[];
}

/** Whose labels a store holds: a film's own, or those of a second reading of it. */
export interface Subject {
  filmId: number;
  readingId: number | null;
}

export function keyOf({ filmId, readingId }: Subject): string {
  return readingId === null ? `${filmId}` : `${filmId}-reading-${readingId}`;
}

const PREFIX = "weldweb.draft.1";

/**
 * One user's drafts of one subject, in the browser's storage. Every shelf writes under a key of its
 * own, so two tabs never overwrite each other.
 */
export class DraftShelf {
  readonly #prefix: string;
  readonly #key: string;

  constructor(
    private readonly storage: Storage,
    owner: string,
    subject: Subject,
  ) {
    this.#prefix = `${PREFIX}.${owner}.${keyOf(subject)}.`;
    this.#key = this.#prefix + newId();
  }

  /** Returns false if the browser has no room for it. */
  write(draft: Draft): boolean {
    try {
      this.storage.setItem(this.#key, JSON.stringify(draft));
      return true;
    } catch {
      return false;
    }
  }

  clear(): void {
    this.storage.removeItem(this.#key);
  }

  /** A draft that another tab or an earlier visit left behind. */
  peek(): { key: string; draft: Draft } | null {
    for (const key of keysOf(this.storage, this.#prefix)) {
      const draft = key === this.#key ? null : parse(this.storage.getItem(key));
      if (draft) return { key, draft };
    }
    return null;
  }

  /** Takes such a draft over. */
  adopt(): Draft | null {
    const found = this.peek();
    if (!found) return null;
    // With no room for a copy, moving it is the only way to free some.
    const copied = this.write(found.draft);
    this.storage.removeItem(found.key);
    if (!copied) this.write(found.draft);
    return found.draft;
  }
}

export function subjectsWithDrafts(storage: Storage, owner: string): Subject[] {
  const prefix = `${PREFIX}.${owner}.`;
  const names = keysOf(storage, prefix).map((key) => key.slice(prefix.length).split(".")[0]!);
  return [...new Set(names)].map((name) => {
    const [filmId, readingId = null] = name.split("-reading-").map(Number);
    return { filmId: filmId!, readingId };
  });
}

function keysOf(storage: Storage, prefix: string): string[] {
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return keys.filter((key) => key.startsWith(prefix));
}

/** A damaged draft must not keep the film from opening. */
function parse(text: string | null): Draft | null {
  try {
    const draft = JSON.parse(text ?? "") as Draft;
    const versions = [draft.base, draft.labels, ...draft.unconfirmed];
    return versions.every((version) => Array.isArray(version.boxes)) ? draft : null;
  } catch {
    return null;
  }
}
