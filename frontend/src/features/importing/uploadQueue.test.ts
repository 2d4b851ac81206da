import { expect, test } from "vitest";

import { PARALLEL_UPLOADS, type Send, UploadQueue } from "./uploadQueue";

const FILES = Array.from({ length: 10 }, (_, index) => ({
  file: new File([new Uint8Array(100)], `${index}.png`),
  path: `films/${index}.png`,
}));
const queueOf = (send: Send) => new UploadQueue(FILES, send, () => {});

test("sends each file once, a few at a time", async () => {
  const sent: string[] = [];
  let open = 0;
  let mostOpen = 0;
  const queue = queueOf(async ({ path }) => {
    mostOpen = Math.max(mostOpen, ++open);
    await Promise.resolve();
    open--;
    sent.push(path);
  });
  expect(await queue.run()).toBe(true);
  expect(sent.sort()).toEqual(FILES.map(({ path }) => path));
  expect(mostOpen).toBe(PARALLEL_UPLOADS);
  expect(queue.state).toMatchObject({ isSending: false, sentFiles: 10, sentBytes: 1000 });
});

test("a failure sinks no other file, and a second run sends only that file", async () => {
  const attempts: string[] = [];
  const queue = queueOf(({ path }, onProgress) => {
    const isRefused = path === "films/4.png" && !attempts.includes(path);
    attempts.push(path);
    onProgress(0.5);
    return isRefused ? Promise.reject(new Error("No answer")) : Promise.resolve();
  });
  expect(await queue.run()).toBe(false);
  expect(queue.state).toMatchObject({
    sentFiles: 9,
    sentBytes: 900,
    failures: [{ path: "films/4.png", message: "No answer" }],
  });

  expect(await queue.run()).toBe(true);
  expect(attempts.slice(10)).toEqual(["films/4.png"]);
  expect(queue.state).toMatchObject({ sentBytes: 1000, failures: [] });
});

test("an aborted queue starts no more files", async () => {
  const queue = queueOf(() => Promise.resolve());
  const running = queue.run();
  queue.abort();
  expect(await running).toBe(false);
  expect(queue.state.sentFiles).toBe(PARALLEL_UPLOADS);
});
