import { useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";

import { libraryQuery } from "../../api/library";
import { START_FROM } from "../../api/training";
import type { Setting } from "../../api/types";
import { IconButton } from "../../ui/Button";
import { Choice, Field } from "../../ui/Field";
import styles from "./Settings.module.css";

interface InputProps {
  setting: Setting;
  text: string;
  onChange: (text?: string) => void;
}

export function SettingField({ isEdited, ...input }: InputProps & { isEdited: boolean }) {
  const { setting, onChange } = input;
  return (
    <div className={styles.setting} data-edited={isEdited} data-type={setting.type}>
      {setting.key === START_FROM ? <StartField {...input} /> : <Input {...input} />}
      {isEdited && (
        <IconButton label={`Reset ${setting.title}`} onClick={() => onChange()}>
          <RotateCcw />
        </IconButton>
      )}
    </div>
  );
}

function Input({ setting, text, onChange }: InputProps) {
  const { title, description, type, choices, suggestions } = setting;
  if (type === "boolean") {
    return (
      <Choice
        type="checkbox"
        label={title}
        hint={description}
        checked={text === "true"}
        onChange={({ target }) => onChange(String(target.checked))}
      />
    );
  }
  // A datalist would offer only what matches the text that is there already.
  const options = choices.length > 0 ? choices : suggestions;
  return (
    <Field label={title} hint={description}>
      {options.length > 0 ? (
        <select value={text} onChange={({ target }) => onChange(target.value)}>
          {[...new Set([...options, text])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      ) : (
        <input
          value={text}
          inputMode={type === "text" ? "text" : "decimal"}
          autoComplete="off"
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

function StartField({ setting, text, onChange }: InputProps) {
  const models = useQuery(libraryQuery()).data?.results ?? [];
  const names = new Set([...setting.suggestions, ...models.map(({ name }) => name), text]);
  const lacksWeights = (name: string) =>
    models.some((each) => each.name === name && !each.has_weights);
  return (
    <Field label={setting.title} hint={setting.description}>
      <select value={text} onChange={({ target }) => onChange(target.value)}>
        {[...names].map((name) => (
          <option key={name} value={name} disabled={lacksWeights(name)}>
            {name}
            {lacksWeights(name) && " (ONNX only: can't be trained further)"}
          </option>
        ))}
      </select>
    </Field>
  );
}
