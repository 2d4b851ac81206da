import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const SHARE_IT = "Nothing imports from a page's folder. Move what is shared to features/.";
const ANOTHER_PAGE = { regex: "^\\.\\./[^.]|/pages/", message: SHARE_IT };
const ANY_PAGE = { regex: "/pages/", message: SHARE_IT };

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
      "no-restricted-imports": restrictedImports(),
    },
  },
  {
    files: ["src/pages/**"],
    rules: { "no-restricted-imports": restrictedImports(ANOTHER_PAGE) },
  },
  {
    files: ["src/{api,charts,editor,features,ui,viewer}/**"],
    rules: { "no-restricted-imports": restrictedImports(ANY_PAGE) },
  },
);
