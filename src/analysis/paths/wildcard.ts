/** Matches `*` and `?` without backtracking further than the last star. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let [patternIndex, textIndex, starIndex, resumeIndex] = [0, 0, -1, 0];
  while (textIndex < text.length) {
    if (pattern[patternIndex] === "*") [starIndex, resumeIndex] = [patternIndex++, textIndex];
    else if (pattern[patternIndex] === "?" || pattern[patternIndex] === text[textIndex])
      [patternIndex, textIndex] = [patternIndex + 1, textIndex + 1];
    else if (starIndex < 0) return false;
    else [patternIndex, textIndex] = [starIndex + 1, ++resumeIndex];
  }
  while (pattern[patternIndex] === "*") patternIndex++;
  return patternIndex === pattern.length;
}
