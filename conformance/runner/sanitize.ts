import stripAnsi from "strip-ansi";

/** Removes escape sequences from `text`, and escapes its control and format characters. */
export function sanitizeText(text: string): string {
  return stripAnsi(text).replace(
    /[^\P{Cc}\n\t]|\p{Cf}/gu,
    (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}
