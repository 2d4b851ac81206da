import { useNavigate } from "react-router";

import { useProject } from "../../api/project";
import { createImport } from "../../api/transfers";
import type { Import, Schemas } from "../../api/types";
import { Choice } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { formatBytes, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { queryString } from "../../ui/query";
import { useHelpingModel } from "../inspection/useHelpingModel";
import { OUT_OF_TRAINING } from "../inspection/words";
import { POLARITIES } from "./outcomes";
import type { PickedFile } from "./pickedFiles";
import { beginUpload } from "./uploads";

const TABLE = /\.(csv|tsv|xlsx)$/i;

interface ImportDialogProps {
  files: PickedFile[];
  onClose: () => void;
}

/** The weld that films with no weld id of their own are for. */
export interface ForWeld {
  weld?: { id: number; name: string };
}

function useBegin(files: PickedFile[], weldId?: number) {
  const project = useProject();
  const navigate = useNavigate();
  return async (value: FormValues, order?: Schemas["NewImportRequest"]) => {
    const polarity = (value("polarity") || "auto") as Import["polarity"];
    const { id } = await createImport(project.id, { ...order, polarity });
    beginUpload(project.id, id, files);
    await navigate(`/projects/${project.id}/imports/${id}${queryString({ weld: weldId })}`);
  };
}

function titleOf(files: PickedFile[]): string {
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  return `Import ${plural(files.length, "file")} (${formatBytes(bytes)})`;
}

export function ImportDialog({ files, onClose }: ImportDialogProps) {
  const begin = useBegin(files);
  return (
    <FormDialog
      title={titleOf(files)}
      submitLabel="Import"
      onSubmit={(value) => begin(value)}
      onClose={onClose}
    >
      <PolarityChoices />
      <p className="muted small">
        Every film is shown in film polarity, and can be flipped later. The files themselves are
        kept unchanged.
      </p>
    </FormDialog>
  );
}

/** Hands the films in, and puts weld lists into the register. */
export function InspectionImportDialog({ files, weld, onClose }: ImportDialogProps & ForWeld) {
  const begin = useBegin(files, weld?.id);
  const model = useHelpingModel();
  const hasFilms = files.some(({ path }) => !TABLE.test(path));
  const submit = async (value: FormValues) =>
    begin(value, { inspect: true, weld: weld?.name, model: hasFilms ? await model.save() : null });
  return (
    <FormDialog
      title={`${titleOf(files)} for ${weld ? `weld ${weld.name}` : "inspection"}`}
      submitLabel="Import"
      isWaiting={model.isLoading}
      onSubmit={submit}
      onClose={onClose}
    >
      {hasFilms ? (
        <>
          {model.fields}
          <PolarityChoices />
          <p className="muted small">{OUT_OF_TRAINING}</p>
        </>
      ) : (
        <p>You see a preview before any weld goes into the register.</p>
      )}
    </FormDialog>
  );
}

function PolarityChoices() {
  return (
    <fieldset>
      <legend>Polarity of these pictures</legend>
      {Object.entries(POLARITIES).map(([polarity, words]) => (
        <Choice
          key={polarity}
          type="radio"
          name="polarity"
          value={polarity}
          defaultChecked={polarity === "auto"}
          {...words}
        />
      ))}
    </fieldset>
  );
}
