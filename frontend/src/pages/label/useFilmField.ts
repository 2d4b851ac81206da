import { useQueryClient } from "@tanstack/react-query";

import { projectKey } from "../../api/project";
import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { UndoHistory } from "../../ui/undoHistory";
import { fetchFilm, filmQuery } from "../../api/films";

const TITLES = { region: "weld region", weld: "weld id", not_for_training: "flag" };

/** Changes a field of the open film as a step of undo. `save` may take `Other` orders than values. */
export function useFilmField<Field extends keyof typeof TITLES, Other = never>(
  film: Film,
  history: UndoHistory,
  field: Field,
  save: (value: Film[Field] | Other) => Promise<Film>,
) {
  interface Order {
    value: Film[Field] | Other;
    /** For an undo, the value that it expects to replace. */
    replaces?: Film[Field];
  }
  const queryClient = useQueryClient();
  const show = (latest: Film) => queryClient.setQueryData(filmQuery(film.id).queryKey, latest);
  const send = async ({ value, replaces }: Order): Promise<Order> => {
    const before = await fetchFilm(film.id);
    if (replaces !== undefined && JSON.stringify(replaces) !== JSON.stringify(before[field])) {
      show(before);
      const title = TITLES[field];
      throw new Error(`Someone else has changed the ${title} since. Nothing was overwritten.`);
    }
    const changed = await save(value);
    show(changed);
    void queryClient.invalidateQueries({ queryKey: [...projectKey(film.project), "films"] });
    return { value: before[field], replaces: changed[field] };
  };
  return useAction({ mutationFn: (value: Order["value"]) => history.perform({ value }, send) });
}
