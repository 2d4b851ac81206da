import type { Point } from "../viewer/geometry";
import { Observable } from "../ui/observable";

export interface UnsentComment {
  text: string;
  pin: Point | null;
}

export const NO_COMMENT: UnsentComment = { text: "", pin: null };

const drafts = new Map<string, Observable<UnsentComment>>();

/** The comment that a user is writing on a film. It is kept in the browser until it is sent. */
export function commentDraft(owner: string, filmId: number): Observable<UnsentComment> {
  const key = `weldweb.comment.${owner}.${filmId}`;
  const draft = drafts.get(key) ?? keptUnder(key);
  drafts.set(key, draft);
  return draft;
}

function keptUnder(key: string): Observable<UnsentComment> {
  const draft = new Observable(parse(localStorage.getItem(key)));
  draft.subscribe(() => {
    try {
      if (draft.get().text) localStorage.setItem(key, JSON.stringify(draft.get()));
      else localStorage.removeItem(key);
    } catch {
      // With the storage full, it still lasts as long as the tab.
    }
  });
  return draft;
}

function parse(stored: string | null): UnsentComment {
  try {
    const { text, pin } = JSON.parse(stored ?? "") as UnsentComment;
    return typeof text === "string" ? { text, pin } : NO_COMMENT;
  } catch {
    return NO_COMMENT;
  }
}
