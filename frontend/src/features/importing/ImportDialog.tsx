import { useNavigate } from "react-router";

import { useProject } from "../../api/project";
import { createImport } from "../../api/transfers";
import type { Import } from "../../api/types";
import { Choice } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { formatBytes, plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { POLARITIES } from "./outcomes";
import type { PickedFile } from "./pickedFiles";
import { beginUpload } from "./uploads";

interface ImportDialogProps {
  files: PickedFile[];
  /** Whether the films are handed in for inspection. */
  inspect?: boolean;
  onClose: () => void;
}

export function ImportDialog({ files, inspect, onClose }: ImportDialogProps) {
  const project = useProject();
  const navigate = useNavigate();
  const begin = async (value: FormValues) => {
    const body = { polarity: value("polarity") as Import["polarity"], inspect };
    const { id } = await createImport(project.id, body);
    beginUpload(project.id, id, files);
    await navigate(`/projects/${project.id}/imports/${id}`);
  };
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  return (
    <FormDialog
      title={`Import ${plural(files.length, "file")} (${formatBytes(bytes)})${inspect ? " for inspection" : ""}`}
      submitLabel="Import"
      onSubmit={begin}
      onClose={onClose}
    >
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
      <p className="muted small">
        Every film is shown in film polarity, and can be flipped later. The files themselves are
        kept unchanged.
      </p>
    </FormDialog>
  );
}
