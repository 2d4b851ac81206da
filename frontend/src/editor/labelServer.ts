import { api, ApiError, byId, unwrap } from "../api/client";
import type { Film } from "../api/types";
import { Observable } from "../ui/observable";
import type { Subject } from "./drafts";
import type { Revision } from "./labels";
import type { Answer, Failure, LabelServer } from "./labelStore";

/** A request that hangs must not hold up every later save. */
const TIMEOUT_MS = 20_000;

/** The film that was saved last, as the save left it. */
export const savedFilm = new Observable<Film | null>(null);

function addressOf({ filmId, readingId }: Subject) {
  const path = readingId === null ? "/api/films/{id}/labels" : "/api/readings/{id}/labels";
  return { path, params: { path: { id: readingId ?? filmId } } } as const;
}

export function loadLabels(subject: Subject): Promise<Revision> {
  const { path, params } = addressOf(subject);
  return unwrap<Revision>(api.GET(path, { params, signal: AbortSignal.timeout(TIMEOUT_MS) }));
}

export function labelServer(subject: Subject): LabelServer {
  const { path, params } = addressOf(subject);
  return {
    load: () => answerTo(loadLabels(subject)),
    save: async (base_revision, { is_read, boxes }, closing) => {
      const request = api.PUT(path, {
        params,
        body: { base_revision, is_read, boxes: [...boxes] },
        ...lifetime(closing),
      });
      const saved = unwrap<Revision & { film?: Film }>(request).then(({ film, ...revision }) => {
        if (film) savedFilm.set(film);
        return revision;
      });
      const answer = await answerTo(saved);
      if (answer.kind !== "outdated") return answer;
      // A clash's own copy of the labels doesn't name their author.
      return { ...answer, revision: await loadLabels(subject).catch(() => answer.revision) };
    },
    dismiss: ({ ids, isDismissed }, closing) => {
      const request = api.POST("/api/films/{id}/dismissals", {
        ...byId(subject.filmId),
        body: { ids, dismissed: isDismissed },
        ...lifetime(closing),
      });
      return unwrap(request).then(() => null, failureOf);
    },
  };
}

function lifetime(closing: boolean) {
  return closing ? { keepalive: true } : { signal: AbortSignal.timeout(TIMEOUT_MS) };
}

async function answerTo(request: Promise<Revision>): Promise<Answer> {
  try {
    return { kind: "revision", revision: await request };
  } catch (error) {
    const isClash = error instanceof ApiError && error.status === 409;
    const current = isClash && (error.body as { current?: Revision }).current;
    return current ? { kind: "outdated", revision: current } : failureOf(error);
  }
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof ApiError) || error.isTransient || error.status === 429) {
    return { kind: "unreachable", message: "The server can't be reached." };
  }
  if (error.status === 401) return { kind: "signed-out", message: "Your login has expired." };
  const gone = "The project is in the bin, you have left it, or your reading was withdrawn.";
  return { kind: "refused", message: error.status === 404 ? gone : error.detail };
}
