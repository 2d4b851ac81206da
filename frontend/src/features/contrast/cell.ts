import { numberIn } from "../../ui/query";

export const LEVELS = ["30 and up", "15 to 30", "under 15"];
export const POLARITIES = ["black", "white"] as const;

/** The cell of the table that the address opens, named as the API's filters are. */
export function cellIn(params: URLSearchParams) {
  const picture = params.get("picture");
  if (!picture) return null;
  return {
    picture,
    polarity: POLARITIES.find((each) => each === params.get("polarity")),
    level: numberIn(params, "level"),
    weakened: params.has("weakened") || undefined,
    erased: params.has("erased") || undefined,
  };
}

export type Cell = NonNullable<ReturnType<typeof cellIn>>;
