import { Manifest } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';

/** Whether Flux creates an object where it is missing, and never changes it. */
export function isCreateOnly(object: Manifest): boolean {
  return hasFluxSetting(object, Annotations.fluxApply, 'ifnotpresent');
}

/** Whether Flux neither creates nor changes an object. */
export function isIgnoredByFlux(object: Manifest): boolean {
  return (
    hasFluxSetting(object, Annotations.fluxApply, 'ignore') ||
    hasFluxSetting(object, 'kustomize.toolkit.fluxcd.io/reconcile', 'disabled')
  );
}

/** Flux takes a setting from a label or from an annotation, in upper or lower case. */
export function hasFluxSetting({ metadata }: Manifest, key: string, value: string): boolean {
  return [metadata.annotations, metadata.labels].some((map) => String(map?.[key]).toLowerCase() === value);
}
