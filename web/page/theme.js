// Light or dark: as the system has it, unless the user has chosen otherwise.

import { onClick, part, stored } from "./dom.js";

const KEY = "tiltwise-theme";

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
    const chosen = stored((storage) => storage.getItem(KEY));
    apply(chosen === "dark" || chosen === "light" ? chosen : usual());
  };
  onClick("theme", () => {
    const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    stored((storage) =>
      theme === usual() ? storage.removeItem(KEY) : storage.setItem(KEY, theme),
    );
    apply(theme);
  });
  system.addEventListener("change", restore);
  restore();
}
