import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const SHARE_IT = "Nothing imports from a page's folder. Move what is shared to features/.";
const ANOTHER_PAGE = { regex: "^\\.\\./[^.]|/pages/", message: SHARE_IT };
const ANY_PAGE = { regex: "/pages/", message: SHARE_IT };

const ASK_THROUGH_API = "Requests belong in src/api. Add a function there, and call that.";
const REQUESTS = {
  regex: "/api/client$|^openapi-fetch$",
  allowImportNames: ["ApiError", "WHOLE_LIST"],
  message: ASK_THROUGH_API,
};

function restrictedImports(...patterns) {
  const paths = [
    {
      name: "@tanstack/react-query",
      importNames: ["useMutation"],
      message: "Use useAction from api/useAction, which guards against double submission.",
    },
  ];
  const labelStores = {
    group: ["**/editor/openStores"],
    importNames: ["labelStoreQuery"],
    message: "Use editor/OpenFilm, which keeps first readings from second readers.",
  };
  return ["error", { paths, patterns: [labelStores, ...patterns] }];
}

export default defineConfig(
  { ignores: ["src/api/schema.d.ts"] },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [
      js.configs.recommended,
      tseslint.configs.recommendedTypeChecked,
      reactHooks.configs.flat.recommended,
    ],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "CallExpression > Literal:first-child[value=/^key(down|up|press)$/], AssignmentExpression > MemberExpression[property.name=/^onkey/]",
          message: "Use useShortcuts from ui/useShortcuts, which owns the keyboard.",
        },
        {
          selector: "Property[key.name='keys'] Literal[value='Ctrl+Z']",
          message: "Record steps in the page's UndoHistory, and use undoShortcuts from ui/Undo.",
        },
      ],
      "no-restricted-imports": restrictedImports(REQUESTS),
      "no-restricted-globals": [
        "error",
        { name: "fetch", message: ASK_THROUGH_API },
        { name: "XMLHttpRequest", message: ASK_THROUGH_API },
      ],
    },
  },
  {
    files: ["src/pages/**"],
    rules: { "no-restricted-imports": restrictedImports(REQUESTS, ANOTHER_PAGE) },
  },
  {
    files: ["src/{charts,editor,features,ui,viewer}/**"],
    rules: { "no-restricted-imports": restrictedImports(REQUESTS, ANY_PAGE) },
  },
  {
    files: ["src/api/**"],
    rules: { "no-restricted-imports": restrictedImports(ANY_PAGE), "no-restricted-globals": "off" },
  },
);
