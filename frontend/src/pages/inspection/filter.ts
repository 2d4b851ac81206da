import type { WeldFilter } from "../../api/inspections";

export type Cells = Record<string, string>;

/** The cells that the address asks for. Anything but an object of texts counts as none. */
export function cellsIn(params: URLSearchParams): Cells {
  try {
    const cells: unknown = JSON.parse(params.get("cells") ?? "{}");
    if (typeof cells !== "object" || cells === null || Array.isArray(cells)) return {};
    return Object.values(cells).every((cell) => typeof cell === "string") ? (cells as Cells) : {};
  } catch {
    return {};
  }
}

export function cellsParam(cells: Cells): string | undefined {
  return Object.keys(cells).length > 0 ? JSON.stringify(cells) : undefined;
}

export function filterIn(params: URLSearchParams): WeldFilter {
  return { search: params.get("search")?.trim() || undefined, cells: cellsParam(cellsIn(params)) };
}

/** Headings are the users' text, and one may be "constructor". */
export function cellOf(cells: Cells, column: string): string {
  return Object.hasOwn(cells, column) ? cells[column]! : "";
}
