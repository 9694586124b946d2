const RETRIES = 4;
const FIRST_WAIT = 250;
const LONGEST_WAIT = 60_000;

/**
 * How many milliseconds to wait before a request is sent again, or `undefined` to give up. A server that asks for more
 * than a minute, as one does whose daily limit is reached, is not waited for.
 * @param retries how often the request has been repeated already
 * @param retryAfter the answer's `Retry-After` header: seconds, or a date
 */
export function retryDelay(status: number, retries: number, retryAfter = '', now = Date.now()): number | undefined {
  if (!isTemporary(status) || retries >= RETRIES) return undefined;
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  if (Number.isNaN(asked)) return FIRST_WAIT * 2 ** retries;
  return asked > LONGEST_WAIT ? undefined : Math.max(0, asked);
}

/** Whether a status says that the server is busy or failing, and not that the request is wrong. */
export function isTemporary(status: number): boolean {
  return status === 429 || status >= 500;
}
