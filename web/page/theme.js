// Light or dark: as the system has it, unless the user has chosen otherwise.

import { onClick, part } from "./dom.js";
import { prefer, preference } from "./preferences.js";

/** Calls `follow` now and at each change. @param {(theme: string) => void} follow */
export function watchTheme(follow) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  /** @param {string} theme */
  const apply = (theme) => {
    document.documentElement.dataset.theme = theme;
    part("theme").setAttribute("aria-pressed", String(theme === "dark"));
    follow(theme);
  };
  const restore = () => {
    const chosen = preference("theme");
    apply(chosen === "dark" || chosen === "light" ? chosen : usual());
  };
  onClick("theme", () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    prefer("theme", theme === usual() ? "" : theme);
    apply(theme);
  });
  system.addEventListener("change", restore);
  restore();
}
