import { isCreateOnly, isIgnoredByFlux } from './flux-settings';
import type { KustomizationSpec } from '../../imports/toolkit.fluxcd.io';
import { compact } from '../core/json';
import { Manifest } from '../core/manifest';

// A health check holds one of kustomize-controller's five workers until it passes or times out, so five unhealthy
// stages with a long timeout would stop all others. Flux retries after a timeout, and a running Job is not disturbed.
/** The shortest timeout that Flux allows. */
const TIMEOUT_SECONDS = 30;
/** Flux reads the objects one by one, and must get through all of them within one timeout. */
const OBJECTS_PER_TIMEOUT = 500;

/**
 * The settings with which a Flux Kustomization is ready only once these objects are healthy.
 * @param appliesOthers whether it also applies objects that it must not wait for
 */
export function healthCheckSettings(
  objects: readonly Manifest[],
  appliesOthers = false,
): Pick<KustomizationSpec, 'wait' | 'healthChecks' | 'timeout'> {
  const applied = objects.filter((object) => !isIgnoredByFlux(object));
  const timeout = `${TIMEOUT_SECONDS * Math.max(1, Math.ceil(applied.length / OBJECTS_PER_TIMEOUT))}s`;
  // `wait` leaves out a create-only object that exists already, so a failed install hook would pass on the retry.
  // Flux reads `healthChecks` only where `wait` is off, so the list names the other objects too.
  if (!appliesOthers && !applied.some(isCreateOnly)) return { wait: true, timeout };
  const healthChecks = applied.map(({ apiVersion, kind, metadata: { name, namespace } }) =>
    compact({ apiVersion, kind, name, namespace }),
  );
  return { wait: false, healthChecks, timeout };
}
