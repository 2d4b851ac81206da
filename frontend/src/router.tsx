import { createBrowserRouter } from "react-router";

import { ProjectLayout } from "./shell/ProjectLayout";
import { SignInGate } from "./shell/SignInGate";

export const router = createBrowserRouter([
  {
    Component: SignInGate,
    children: [
      {
        path: "projects/:projectId",
        Component: ProjectLayout,
        children: [
          {
            path: "films/:filmId",
            lazy: { Component: async () => (await import("./pages/label/LabelPage")).LabelPage },
          },
          {
            path: "films/:filmId/compare",
            lazy: {
              Component: async () => (await import("./pages/compare/ComparePage")).ComparePage,
            },
          },
        ],
      },
    ],
  },
]);
