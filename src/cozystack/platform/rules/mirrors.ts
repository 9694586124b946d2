import { Fault } from '../../../core/diagnostic';
import { own, unlessEmpty } from '../../../core/json';
import { show } from '../../../core/sensitive';
import { PlatformValues } from '../values';

/** Registry mirrors give the containerd files that the user meant. */
export function* mirrorFaults({ mirrors = {}, config }: PlatformValues['registries']): Iterable<Fault> {
  const used = new Set<string>();
  for (const [registry, mirror] of Object.entries(mirrors)) {
    const path = ['registries', 'mirrors', registry];
    const endpoints = mirror.endpoints ?? [];
    if (endpoints.length > 0 && !/^[-._a-zA-Z0-9]+$/.test(registry)) {
      const message = `the registry name ${registry} cannot be a key of a Secret`;
      yield { code: 'invalid-mirror', path, message, next: 'Use a host name with no port, scheme or path.' };
    }
    for (const [index, endpoint] of endpoints.entries()) {
      const at = [...path, 'endpoints', index];
      if (endpoints.indexOf(endpoint) < index) {
        yield {
          code: 'invalid-mirror',
          path: at,
          message: `${registry} has the endpoint ${show(endpoint)} twice`,
          next: 'Remove one.',
        };
      } else if (config && !unlessEmpty(own(config, endpoint)) && !used.has(endpoint)) {
        const message = `the mirror ${show(endpoint)} has no entry in registries.config, so its certificate is not verified`;
        yield {
          code: 'mirror-skips-tls',
          path: at,
          message,
          next: 'Add an entry under exactly that URL, and set its tls.insecureSkipVerify.',
        };
      }
      used.add(endpoint);
    }
  }
  if (used.size > 0 && !config) {
    const message = 'registries.mirrors is set without registries.config, which fails the platform chart';
    yield {
      code: 'invalid-mirror',
      path: ['registries', 'mirrors'],
      message,
      next: 'Add registries.config, with an entry for each endpoint.',
    };
  }
  for (const key of Object.keys(config ?? {}).filter((each) => !used.has(each))) {
    const meant = [...used].find((endpoint) => endpoint.includes(key));
    const message = `registries.config has an entry for ${show(key)}, which is not an endpoint in registries.mirrors, so the entry is never used`;
    yield {
      code: 'no-effect',
      path: ['registries', 'config', key],
      message,
      next: meant ? `Did you mean ${show(meant)}?` : 'Remove it.',
    };
  }
}
