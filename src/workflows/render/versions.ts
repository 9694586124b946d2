/** A Kubernetes version with all three of its numbers, such as `1.33.0` for `v1.33`. Nothing where the text is no version. */
export function fullKubeVersion(text: string): string | undefined {
  const [, minor, patch = '.0'] = /^v?(\d+\.\d+)(\.\d+(?:[-+][\w.+-]+)?)?$/.exec(text) ?? [];
  return minor && minor + patch;
}

/** Whether a text is written as Helm takes an API version: `GROUP/VERSION` or `GROUP/VERSION/Kind`. */
export function isApiVersion(text: string): boolean {
  return /^[\w.-]+(?:\/\w+){0,2}$/.test(text);
}
