import { ApiError, apiFetch } from "./client";

/** Django quotes a name that is plain ASCII, and encodes any other. */
export function nameIn(disposition: string): string {
  const [, quoted, encoded = ""] = /filename(?:="(.*)"|\*=utf-8''(.*))/.exec(disposition) ?? [];
  return quoted ?? decodeURIComponent(encoded);
}

async function fetchOrThrow(url: string): Promise<Response> {
  const response = await apiFetch(url);
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => null));
  return response;
}

export async function fetchBytes(url: string): Promise<ArrayBuffer> {
  return (await fetchOrThrow(url)).arrayBuffer();
}

/** A download, under the name that the server gives it; throws ApiError if it is refused. */
export async function fetchFile(url: string): Promise<File> {
  const response = await fetchOrThrow(url);
  const contents = await response.blob();
  const name = nameIn(response.headers.get("Content-Disposition") ?? "");
  return new File([contents], name, { type: contents.type });
}
