import { KindEffects } from '../catalog/effects';

/** The effects of a release's kinds as JSON with one fact on each line, so that a change of a chart is a short diff. */
export function formatEffects(effects: Readonly<Record<string, KindEffects>>): string {
  return `${format(effects, '')}\n`;
}

/** The kinds, their members and the members' entries each get a line. */
function format(value: unknown, indent: string): string {
  const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  if (entries.length === 0 || indent.length === 3) return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const lines = entries.map(
    ([key, inner]) =>
      `${indent} ${Array.isArray(value) ? '' : `${JSON.stringify(key)}: `}${format(inner, `${indent} `)}`,
  );
  return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}
