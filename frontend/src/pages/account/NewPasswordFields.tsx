import { useState } from "react";

import { Field } from "../../ui/Field";

/** A new password, named `password`, typed twice: nobody may be there to reset a mistyped one. */
export function NewPasswordFields({ label }: { label: string }) {
  const [password, setPassword] = useState("");
  const [repeat, setRepeat] = useState("");
  return (
    <>
      <Field label={label}>
        <input
          name="password"
          type="password"
          autoComplete="new-password"
          required
          onChange={(event) => setPassword(event.target.value)}
        />
      </Field>
      <Field label="Repeat it">
        <input
          ref={(input) => input?.setCustomValidity(repeat === password ? "" : "The two differ.")}
          type="password"
          autoComplete="new-password"
          required
          onChange={(event) => setRepeat(event.target.value)}
        />
      </Field>
    </>
  );
}
