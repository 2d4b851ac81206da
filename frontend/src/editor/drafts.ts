import { newId, type Labels, type Revision } from "./labels";

/** Edits that the server has not confirmed, with what is needed to merge them later. */
export interface Draft {
  base: Revision;
  labels: Labels;
  /** Saves that were sent and never answered. */
  unconfirmed: Labels[];
}

const PREFIX = "weldweb.draft.1";

/**
 * One user's drafts of one film, in the browser's storage. Every shelf writes under a key of its
 * own, so two tabs never overwrite each other.
 */
export class DraftShelf {
  readonly #prefix: string;
  readonly #key: string;

  constructor(
    private readonly storage: Storage,
    owner: string,
    filmId: number,
  ) {
    this.#prefix = `${PREFIX}.${owner}.${filmId}.`;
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

  /** Takes over a draft that another tab or an earlier visit left behind. */
  adopt(): Draft | null {
    for (const key of keysOf(this.storage, this.#prefix)) {
      const draft = key === this.#key ? null : parse(this.storage.getItem(key));
      if (!draft) continue;
      // With no room for a copy, moving it is the only way to free some.
      const copied = this.write(draft);
      this.storage.removeItem(key);
      if (!copied) this.write(draft);
      return draft;
    }
    return null;
  }
}

export function filmsWithDrafts(storage: Storage, owner: string): number[] {
  const prefix = `${PREFIX}.${owner}.`;
  const ids = keysOf(storage, prefix).map((key) => parseInt(key.slice(prefix.length)));
  return [...new Set(ids)];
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
