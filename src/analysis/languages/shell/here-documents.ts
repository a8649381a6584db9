import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";

/**
 * Whether a here-document in the substitution `text`, which starts at `offset`, is closed in the middle of a line. Inside
 * `$( )`, bash takes a line that starts with the delimiter and holds a `)` for the end; other shells read it as text.
 */
export function hasAmbiguousHereDocument(script: ParsedScript, text: string, offset: number): boolean {
  const pending: SyntaxNode[] = text.startsWith("$(") && text.includes("<<") ? [script] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "HereDoc" && !node.closing) {
      const rest = text.slice(node.body.end - offset).trimStart();
      if (rest.slice(node.delimiter?.value.length).trim() !== ")") return true;
    }
    // A nested substitution is checked when it runs.
    if (node.type !== "Word" && node.type !== "HereDoc") forEachChild(node, (child) => void pending.push(child));
  }
  return false;
}
