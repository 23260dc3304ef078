import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const asMarkup = "Text from people and models must never become markup. Build elements instead.";

export default typescript.config(typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { "react-hooks": hooks },
  rules: {
    "react-hooks/rules-of-hooks": "error",
    "react-hooks/exhaustive-deps": "error",
    "@typescript-eslint/no-non-null-assertion": "error",
    "@typescript-eslint/no-misused-promises": ["error", { checksVoidReturn: { attributes: false } }],
    eqeqeq: "error",
    "no-eval": "error",
    "no-restricted-syntax": [
      "error",
      { selector: "JSXAttribute[name.name=/^(dangerouslySetInnerHTML|srcDoc)$/]", message: asMarkup },
      { selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: asMarkup },
    ],
  },
});
