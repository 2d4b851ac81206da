import { api, ApiError, unwrap } from "../api/client";
import type { Revision } from "./labels";
import type { Answer, LabelServer } from "./labelStore";

/** A request that hangs must not hold up every later save. */
const TIMEOUT_MS = 20_000;

export function loadLabels(filmId: number): Promise<Revision> {
  const params = { path: { id: filmId } };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return unwrap(api.GET("/api/films/{id}/labels", { params, signal }));
}

export function labelServer(filmId: number): LabelServer {
  return {
    load: () => answerTo(loadLabels(filmId)),
    save: async (base_revision, { is_read, boxes }, closing) => {
      const request = api.PUT("/api/films/{id}/labels", {
        params: { path: { id: filmId } },
        body: { base_revision, is_read, boxes: [...boxes] },
        ...(closing ? { keepalive: true } : { signal: AbortSignal.timeout(TIMEOUT_MS) }),
      });
      const answer = await answerTo(unwrap(request));
      if (answer.kind !== "outdated") return answer;
      // A clash's own copy of the labels doesn't name their author.
      return { ...answer, revision: await loadLabels(filmId).catch(() => answer.revision) };
    },
  };
}

async function answerTo(request: Promise<Revision>): Promise<Answer> {
  try {
    return { kind: "revision", revision: await request };
  } catch (error) {
    if (!(error instanceof ApiError) || error.isTransient || error.status === 429) {
      return { kind: "unreachable", message: "The server can't be reached." };
    }
    if (error.status === 401) return { kind: "signed-out", message: "Your login has expired." };
    const current = error.status === 409 && (error.body as { current?: Revision }).current;
    return current
      ? { kind: "outdated", revision: current }
      : { kind: "refused", message: error.detail };
  }
}
