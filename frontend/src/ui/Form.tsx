import type { ComponentProps } from "react";

export type FormValues = (name: string) => string;

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & {
  onSubmit: (value: FormValues, form: HTMLFormElement) => void;
};

/** A form of uncontrolled inputs, which `onSubmit` reads by name. */
export function Form({ onSubmit, className = "stack", ...rest }: FormProps) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => (data.get(name) as string | null) ?? "", event.currentTarget);
      }}
      {...rest}
    />
  );
}
