import { listAt, valueAt } from '../../core/json';
import { HttpResponse } from '../http/request';

const MAX_LENGTH = 400;

/**
 * What a registry or its token service says of a request that failed, on one line. It is empty for a web page.
 * @param secrets what was sent as a credential, and is hidden where the server repeats it
 */
export function errorMessageOf({ headers, body }: HttpResponse, secrets: Iterable<string>): string {
  let said = messagesIn(body.toString(), headers['content-type']).join('; ');
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) {
    const pattern = secret.replace(
      /[^\w]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    // A password of a few letters is also a part of ordinary words.
    said = said.replace(new RegExp(secret.length < 6 ? `(?<![a-z0-9])${pattern}(?![a-z0-9])` : pattern, 'gi'), '***');
  }
  const line = said.replace(/\s+/g, ' ').trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}

function messagesIn(text: string, contentType = 'text/plain'): string[] {
  const fieldsOf = (value: unknown, ...keys: string[]) =>
    keys.map((key) => valueAt(value, [key])).filter((field) => typeof field === 'string' && field !== '');
  try {
    const answer: unknown = JSON.parse(text);
    // The distribution specification has a list of errors. Token services answer as OAuth 2 does, or in their own way.
    return [
      ...listAt(answer, ['errors']).map((error) => fieldsOf(error, 'code', 'message', 'detail')),
      fieldsOf(answer, 'error', 'error_description', 'message', 'details'),
    ].flatMap((fields) => fields.join(': ') || []);
  } catch {
    return contentType.startsWith('text/plain') && !text.trimStart().startsWith('<') ? [text] : [];
  }
}
