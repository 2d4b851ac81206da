/** This tab's unfinished uploads. They live outside React, so they go on while the user labels. */
import { useSyncExternalStore } from "react";

import { api, ApiError, byId, csrfToken, unwrap } from "../../api/client";
import { loginExpiry } from "../../api/loginExpiry";
import type { ImportOrder } from "../../api/types";
import type { PickedFile } from "./pickedFiles";
import { type Send, UploadQueue, type UploadState } from "./uploadQueue";

const uploads = new Map<number, { projectId: number; queue: UploadQueue }>();
const listeners = new Set<() => void>();

function notify(): void {
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

window.addEventListener("beforeunload", (event) => {
  if (uploads.size > 0) event.preventDefault();
});

/** XMLHttpRequest, because `fetch` can't report the progress of an upload. */
function sendTo(importId: number): Send {
  return ({ file, path }, onProgress, signal) =>
    new Promise((resolve, reject) => {
      const body = new FormData();
      body.set("path", path);
      body.set("file", file);
      const request = new XMLHttpRequest();
      const abort = () => request.abort();
      signal.addEventListener("abort", abort);
      request.open("POST", `/api/imports/${importId}/files`);
      request.setRequestHeader("X-CSRFToken", csrfToken());
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
      request.onloadend = () => {
        signal.removeEventListener("abort", abort);
        if (request.status === 401) loginExpiry.set(true);
        if (request.status >= 200 && request.status < 300) resolve();
        else reject(new ApiError(request.status, request.response));
      };
      request.send(body);
    });
}

export function beginUpload(projectId: number, importId: number, files: PickedFile[]): void {
  uploads.set(importId, { projectId, queue: new UploadQueue(files, sendTo(importId), notify) });
  void resumeUpload(importId);
}

/** Sends what is missing, and starts the import once nothing is. */
export async function resumeUpload(importId: number): Promise<void> {
  if (!(await uploads.get(importId)?.queue.run())) return;
  // If this fails, the import's page offers to start it by hand, and then shows the reason.
  await startImport(importId).catch(() => dropUpload(importId));
}

export async function startImport(
  importId: number,
  body: ImportOrder = { review: true },
): Promise<void> {
  await unwrap(api.POST("/api/imports/{id}/start", { ...byId(importId), body }));
  dropUpload(importId);
}

/** `startImport` as a page runs it. */
export interface Start {
  mutate: (order: ImportOrder) => void;
  isPending: boolean;
}

export function dropUpload(importId: number): void {
  uploads.get(importId)?.queue.abort();
  uploads.delete(importId);
  notify();
}

export function useUpload(importId: number): UploadState | undefined {
  return useSyncExternalStore(subscribe, () => uploads.get(importId)?.queue.state);
}

/** The id of an import of this project that is still being uploaded. */
export function useUnfinishedUpload(projectId: number): number | undefined {
  return useSyncExternalStore(
    subscribe,
    () => [...uploads].find(([, upload]) => upload.projectId === projectId)?.[0],
  );
}
