import { useRef } from "react";

/** The values that differ from those that were shown. */
export function editedSince<Values extends object>(shown: Values, values: Values): Partial<Values> {
  const names = Object.keys(values) as (keyof Values)[];
  const edited = names.filter((name) => values[name] !== shown[name]);
  return Object.fromEntries(edited.map((name) => [name, values[name]])) as Partial<Values>;
}

/**
 * Saves only what the user has edited in a form that opened with `initial`.
 *
 * Sending every field would take back what someone else has changed since the page was loaded.
 */
export function useEdits<Values extends object>(initial: Values) {
  const shown = useRef(initial);
  return async (values: Values, save: (edits: Partial<Values>) => Promise<unknown>) => {
    const edits = editedSince(shown.current, values);
    if (Object.keys(edits).length > 0) await save(edits);
    shown.current = values;
  };
}
