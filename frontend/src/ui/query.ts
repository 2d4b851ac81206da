export type Query = Record<string, string | number | boolean | undefined>;

/** Such as "?state=read", or "" if nothing is set. */
export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `?${search}` : "";
}

/** A number in the address. Anything else there counts as not given. */
export function numberIn(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name) ?? "";
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
}
