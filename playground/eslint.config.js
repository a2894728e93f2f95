export { default } from "../internal/view/eslint.config.js";
