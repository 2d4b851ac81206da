import { ScanSearch } from "lucide-react";
import { useNavigate } from "react-router";

import { inspectFilms } from "../../api/inspections";
import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { DialogButton } from "../../ui/DialogButton";
import { capitalise, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { usePromoted } from "../../api/promotions";

/** Hands in films that are in the project already. */
export function InspectButton({ films }: { films: Film[] }) {
  const project = useProject();
  const navigate = useNavigate();
  const promoted = usePromoted();
  if (!promoted) return null;
  const inspect = async () => {
    const body = { films: films.map(({ id }) => id) };
    await inspectFilms(project.id, body);
    await navigate(`/projects/${project.id}/inspection`);
  };
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Inspect ${plural(films.length, "film")}`}
      submitLabel="Inspect"
      onSubmit={inspect}
      onClose={close}
    >
      <p>
        {capitalise(promoted.name)} searches them, and their welds then await a verdict. A film that
        it has helped to read can't become a test film.
      </p>
    </FormDialog>
  );
  return (
    <DialogButton dialog={dialog}>
      <ScanSearch /> Inspect
    </DialogButton>
  );
}
