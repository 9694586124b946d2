/**
 * The surface is a list of facts, one a line, which may only grow. The exception is a line `requires OWNER: WHAT`,
 * a demand on callers: it may go, and a new one is harmless only where its owner is new too.
 */
export function breakingChanges(recorded: readonly string[], current: readonly string[]): string[] {
  const [before, after] = [new Set(recorded), new Set(current)];
  const ownerOf = (line: string) => /^requires (.*): /.exec(line)?.[1];
  const isNewDemand = (line: string) => !before.has(line) && before.has(ownerOf(line) ?? '');
  return [
    ...recorded.filter((line) => !after.has(line) && !ownerOf(line)).map((line) => `gone: ${line}`),
    ...current.filter(isNewDemand).map((line) => `new demand: ${line}`),
  ];
}
