import { useMutation, useQueryClient } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import type { LabelStore } from "../../editor/labelStore";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Choice } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { filmQuery } from "../../viewer/filmQueries";
import { useObserved } from "../../viewer/useObserved";

interface PolarityDialogProps {
  film: Film;
  store: LabelStore;
  onClose: () => void;
}

export function PolarityDialog({ film, store, onClose }: PolarityDialogProps) {
  const queryClient = useQueryClient();
  const { boxes } = useObserved(store.labels);
  const { classes } = useProject();
  const canSwap = ["black", "white"].every(
    (shade) => classes.filter(({ polarity }) => polarity === shade).length === 1,
  );
  const flip = useMutation({
    mutationFn: async (labels: "keep" | "swap" | undefined) => {
      // The server swaps the boxes that it has, so it must have them all.
      await store.sync();
      if (store.state.get().kind !== "saved") {
        throw new Error("Your edits to this film are not saved yet. Try again once they are.");
      }
      const polarity = film.polarity === "film" ? "inverted" : "film";
      const params = { path: { id: film.id } };
      return unwrap(api.POST("/api/films/{id}/polarity", { params, body: { polarity, labels } }));
    },
    onSettled: () => store.refresh(),
    onSuccess: (flipped) => {
      queryClient.setQueryData(filmQuery(film.id).queryKey, flipped);
      onClose();
    },
  });

  return (
    <Dialog title="Correct the polarity" onClose={onClose}>
      <Form
        onSubmit={(value) =>
          flip.mutate((value("labels") || undefined) as "keep" | "swap" | undefined)
        }
      >
        <p className="muted">
          Less metal should look darker, as on film: pores are black, and the bead is lighter than
          the plate. If this picture is the other way round, flip it. Recipes and training will use
          the flipped picture.
        </p>
        {boxes.length > 0 && !canSwap && (
          <p>
            <input type="hidden" name="labels" value="keep" />
            Its labels will keep their classes, so check them afterwards. Black and white can be
            swapped for you only in a project with one class of each.
          </p>
        )}
        {boxes.length > 0 && canSwap && (
          <fieldset>
            <legend>
              What should happen to its {boxes.length === 1 ? "label" : `${boxes.length} labels`}?
            </legend>
            <Choice
              type="radio"
              name="labels"
              value="swap"
              required

              label="Swap black and white"
              hint="The classes were chosen by how the defects look now."
            />
            <Choice
              type="radio"
              name="labels"
              value="keep"
              required
              label="Keep the classes"
              hint="The classes already say what the defects are on film."
            />
          </fieldset>
        )}
        <ErrorNotice error={flip.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={flip.isPending}>
            Flip the film
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
