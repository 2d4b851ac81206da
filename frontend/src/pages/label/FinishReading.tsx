import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { finishReading } from "../../api/readings";
import type { Film } from "../../api/types";
import type { LabelStore } from "../../editor/labelStore";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { filmQuery } from "../../api/films";
import { useObserved } from "../../ui/useObserved";

interface FinishReadingProps {
  film: Film;
  readingId: number;
  store: LabelStore;
  onClose: () => void;
}

export function FinishReading({ film, readingId, store, onClose }: FinishReadingProps) {
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  const count = useObserved(store.labels).boxes.filter(({ class_id }) => class_id !== null).length;
  const finish = async () => {
    try {
      const body = { revision: await store.savedRevision() };
      await finishReading(readingId, body);
    } finally {
      await store.refresh();
    }
    await navigate(`/projects/${film.project}/readings/${readingId}`);
    queryClient.setQueryData(filmQuery(film.id).queryKey, { ...film, my_reading: null });
  };
  return (
    <FormDialog
      title="Finish the second reading?"
      submitLabel="Finish for good"
      onSubmit={finish}
      onClose={onClose}
    >
      <p>
        {count === 0 ? "You found the film clean." : `You found ${plural(count, "defect")}.`} You
        will then see the first reading, and can no longer change yours.
      </p>
    </FormDialog>
  );
}
