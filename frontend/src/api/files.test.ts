import { expect, test } from "vitest";

import { nameIn } from "./files";

test("a download keeps the server's name for it, in any script", () => {
  expect(nameIn('attachment; filename="run-3.onnx"')).toBe("run-3.onnx");
  expect(nameIn("attachment; filename*=utf-8''weld-%E7%84%8A-1.pdf")).toBe("weld-焊-1.pdf");
});
