import type { ComponentProps } from "react";

import { useProject } from "../api/project";
import { Loaded, NotFound } from "./States";

interface Owned {
  project: number;
}

/** `Loaded`, for a thing that an address names by id. Another project's is not found in this one. */
export function LoadedInProject<Data extends Owned>(props: ComponentProps<typeof Loaded<Data>>) {
  const { id } = useProject();
  const { data } = props.query;
  return data && data.project !== id ? <NotFound /> : <Loaded {...props} />;
}
