import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";

import { ApiError } from "../../api/client";
import type { Film } from "../../api/types";
import { useAction } from "../../api/useAction";
import type { LabelStore } from "../../editor/labelStore";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";
import { filmQuery, setFilmPolarity } from "../../api/films";
import { useObserved } from "../../ui/useObserved";
import { type LabelsChoice, LabelsOnFlip } from "../../features/labelling/LabelsOnFlip";

interface PolarityDialogProps {
  film: Film;
  store: LabelStore;
  onClose: () => void;
}

export function PolarityDialog({ film, store, onClose }: PolarityDialogProps) {
  const queryClient = useQueryClient();
  const { boxes } = useObserved(store.labels);
  // The server knows of labels that this page lacks, such as a second reader's.
  const [isAsked, setAsked] = useState(false);
  const flip = useAction({
    mutationFn: async (labels: LabelsChoice | undefined) => {
      // The server swaps the boxes that it has, so it must have them all.
      await store.savedRevision();
      const polarity = film.polarity === "film" ? "inverted" : "film";
      return setFilmPolarity(film.id, { polarity, labels });
    },
    onSettled: () => store.refresh(),
    onError: (error) =>
      setAsked((was) => was || (error instanceof ApiError && error.status === 400)),
    onSuccess: (flipped) => {
      queryClient.setQueryData(filmQuery(film.id).queryKey, flipped);
      onClose();
    },
  });

  return (
    <Dialog title="Correct the polarity" onClose={onClose}>
      <Form
        onSubmit={(value) =>
          flip.mutate((value("labels") || undefined) as LabelsChoice | undefined)
        }
      >
        <p className="muted">
          Less metal should look darker, as on film: pores are black, and the bead is lighter than
          the plate. If this picture is the other way round, flip it. Recipes and training will use
          the flipped picture.
        </p>
        {(boxes.length > 0 || isAsked) && <LabelsOnFlip />}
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
