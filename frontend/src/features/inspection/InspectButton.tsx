import { ScanSearch } from "lucide-react";
import { useNavigate } from "react-router";

import { inspectFilms } from "../../api/inspections";
import { useProject } from "../../api/project";
import type { Film } from "../../api/types";
import { DialogButton } from "../../ui/DialogButton";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { SignedNotice } from "./SignedNotice";
import { useHelpingModel } from "./useHelpingModel";
import { OUT_OF_TRAINING } from "./words";

/** Hands in films that are in the project already. */
export function InspectButton({ films }: { films: Film[] }) {
  return (
    <DialogButton dialog={(close) => <InspectDialog films={films} onClose={close} />}>
      <ScanSearch /> Inspect
    </DialogButton>
  );
}

function InspectDialog({ films, onClose }: { films: Film[]; onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const model = useHelpingModel();
  const inspect = async () => {
    await inspectFilms(project.id, { films: films.map(({ id }) => id), model: await model.save() });
    await navigate(`/projects/${project.id}/inspection`);
  };
  return (
    <FormDialog
      title={`Inspect ${plural(films.length, "film")}`}
      submitLabel="Inspect"
      isWaiting={model.isLoading}
      onSubmit={inspect}
      onClose={onClose}
    >
      <SignedNotice films={films} doing="choose another model for" />
      {model.fields}
      <p className="muted small">
        {OUT_OF_TRAINING} A film that a model has helped to read can't become a test film.
      </p>
    </FormDialog>
  );
}
