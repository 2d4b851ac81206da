import type { Project } from "../../api/types";
import { STATE_ORDER } from "../../ui/filmStates";
import { SPLITS } from "../../ui/format";
import { numberIn } from "../../ui/query";

/** The address names filters as the API does, so a film's page can step through the same films. */
export function filterIn(params: URLSearchParams, project: Project) {
  return {
    search: params.get("search") ?? undefined,
    state: STATE_ORDER.find((state) => state === params.get("state")),
    class_id: project.classes.find(({ id }) => id === numberIn(params, "class_id"))?.id,
    weld: params.get("weld") ?? undefined,
    assignee: numberIn(params, "assignee"),
    editor: numberIn(params, "editor"),
    split: SPLITS.find((split) => split === params.get("split")),
    outside: params.has("outside") || undefined,
    not_for_training: params.has("not_for_training")
      ? params.get("not_for_training") !== "false"
      : undefined,
    queue: params.has("queue") || undefined,
    teaching: params.has("teaching") || undefined,
  };
}
