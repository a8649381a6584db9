import { globSync, readFileSync } from "node:fs";

export const PAGES: string[] = ["README.md", ...globSync("docs/*.md")];

/** The content of each code block of `language` on `page`. */
export function readExamples(page: string, language: string): string[] {
  const blocks = readFileSync(page, "utf8").matchAll(new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``, "g"));
  return [...blocks].map(([, code = ""]) => code);
}
