import { createHash } from 'node:crypto';
import { escapeMarkup } from './graph/svg';
import { printable } from '../core/diagnostic';

/** A report as a page. `title`, `verdict` and `body` are HTML already. */
export interface Page {
  readonly title: string;
  readonly verdict: string;
  /** The CSS class of the verdict. */
  readonly mood: string;
  readonly style: string;
  readonly script?: string;
  readonly body: string;
}

/** One file that needs no network. Its security policy lets the browser run the page's own style and script alone. */
export function htmlPage({ title, verdict, mood, style, script, body }: Page): string {
  const digest = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const policy = `default-src 'none'; style-src ${digest(style)}${script ? `; script-src ${digest(script)}` : ''}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: ${verdict}</title>
<style>${style}</style>
</head>
<body>
<header><h1>${title}</h1><p id="verdict" class="${mood}">${verdict}</p></header>
${body}
${script ? `<script>${script}</script>\n` : ''}</body>
</html>
`;
}

/** A user's text as HTML that shows just that text. */
export function text(value: string): string {
  return escapeMarkup(printable(value));
}
