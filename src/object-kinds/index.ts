/**
 * The table of object kinds: which hold data, which changes are harmful, and what is refused in a single object.
 * It judges plain manifests, whether a chart rendered them or a user wrote them.
 */
export { harmOfDeletion, harmsOfChange, harmsOfUpgrade, holdsData, isHelmHook, isKeptByHelm } from './harms';
export { isKnownKind, isKubernetesKind, refusals } from './table';
export { adviceOn, isTriggered } from './triggers';
export type { ChangeOptions, Harm, HarmKind, Refusal, Repair, Trigger } from './types';
