import { useState } from "react";

import { signVerdict } from "../../api/inspections";
import type { Schemas } from "../../api/types";
import { useRefresh } from "../../api/useRefresh";
import { Choice, Field } from "../../ui/Field";
import type { FormValues } from "../../ui/Form";
import { plural } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { DECISIONS } from "./decisions";

interface SignDialogProps {
  weld: Schemas["InspectedWeld"];
  onClose: () => void;
}

export function SignDialog({ weld, onClose }: SignDialogProps) {
  // What is signed is the weld as it stood when the dialog opened, not as it is polled later.
  const [{ id, name, version, films }] = useState(weld);
  const refresh = useRefresh(["inspections"]);
  const sign = (value: FormValues) => {
    const body = {
      version,
      decision: value("decision") as keyof typeof DECISIONS,
      reader: value("reader"),
      remarks: value("remarks"),
      password: value("password"),
    };
    return signVerdict(id, body).then(refresh);
  };
  const indications = films.reduce((sum, { film }) => sum + film.label_count, 0);
  return (
    <FormDialog
      title={`Verdict on weld ${name}`}
      submitLabel="Sign"
      onSubmit={sign}
      onClose={onClose}
    >
      <p>
        {plural(indications, "indication")} recorded on {plural(films.length, "film")}. A signed
        verdict can't be changed or deleted.
      </p>
      <fieldset>
        <legend>The weld is</legend>
        {Object.entries(DECISIONS).map(([decision, { title }]) => (
          <Choice
            key={decision}
            type="radio"
            name="decision"
            value={decision}
            label={title}
            required
          />
        ))}
      </fieldset>
      <Field label="Remarks" hint="Such as the standard and acceptance level that you applied.">
        <textarea name="remarks" rows={2} maxLength={4000} />
      </Field>
      <Field label="Your name">
        <input name="reader" autoComplete="name" maxLength={150} required />
      </Field>
      <Field label="Your password">
        <input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </FormDialog>
  );
}
