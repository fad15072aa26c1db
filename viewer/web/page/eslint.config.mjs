import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({
  files: ["*.ts"],
  extends: [js.configs.recommended, ts.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: { eqeqeq: "error", "max-len": ["error", 100] },
});
