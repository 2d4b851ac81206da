import { useUrlState } from "./useUrlState";

interface UrlSelectProps {
  label: string;
  name: string;
  /** The title of the choice that leaves the parameter out. */
  unset: string;
  options: (readonly [string | number, string])[];
}

/** A filter that lives in one parameter of the address. */
export function UrlSelect({ label, name, unset, options }: UrlSelectProps) {
  const { params, update } = useUrlState();
  const value = params.get(name) ?? "";
  return (
    <select
      aria-label={label}
      className={value ? undefined : "muted"}
      style={{ maxWidth: "11rem" }}
      value={value}
      onChange={({ target }) => update({ [name]: target.value })}
    >
      <option value="">{unset}</option>
      {options.map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
