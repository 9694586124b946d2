/** How the stages of guest clusters differ from the host's. */
import { copyScript, substitutionSettings } from './secret-copies';
import { Stage } from './stages';
import type { KustomizationSpec } from '../../imports/toolkit.fluxcd.io';
import { groupBy, sortedBy } from '../core/collections';
import { Diagnostic } from '../core/diagnostic';
import { guestClusterOf, idOf } from '../core/manifest';
import { listed } from '../core/wording';
import { Annotations } from '../cozystack/annotations';
import { copiedKeys, Guest, guestStageName, kubeconfigSecret, parseGuest } from '../cozystack/guests';

/**
 * The kubeconfig with the guest's public address. Cozystack's own releases take `super-admin.svc`, but they run in
 * helm-controller's shards. kustomize-controller is on the node's network, where no Service's name resolves.
 */
const DEFAULT_KUBECONFIG_KEY = 'super-admin.conf';

/** The guest cluster that a stage is applied to. Undefined for a stage of the host. */
export function guestOfStage({ objects }: Stage): Guest | undefined {
  const id = objects.length > 0 ? guestClusterOf(objects[0]) : undefined;
  return id === undefined ? undefined : parseGuest(id);
}

/** The stages that are applied to the host. */
export function hostStages(stages: readonly Stage[]): Stage[] {
  return stages.filter((stage) => !guestOfStage(stage));
}

/** The warning of a command that applies or prints the host's objects alone. */
export function guestsLeftOut(stages: readonly Stage[]): Diagnostic[] {
  const names = stages.filter(guestOfStage).map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `these stages are left out, because they are for guest clusters and not for the host: ${listed(names, 5)}`;
  const next = "Write an output folder, and apply these stages with the guest's kubeconfig or let Flux deliver them.";
  return [{ code: 'guest-left-out', message, next }];
}

/** What the Kustomization of a guest's stage has beyond that of a host's stage. */
export function guestSettings(guest: Guest, stage: Stage): Partial<KustomizationSpec> {
  const objects = sortedBy(stage.objects, idOf);
  const key = objects.map(({ metadata }) => metadata.annotations?.[Annotations.guestKubeconfigKey]).find(Boolean);
  return {
    kubeConfig: { secretRef: { name: kubeconfigSecret(guest), key: key ?? DEFAULT_KUBECONFIG_KEY } },
    ...substitutionSettings(objects),
  };
}

/** For each guest cluster that needs Secrets of the host, the script that copies them, by its path in the output. */
export function copyScripts(stages: readonly Stage[]): [path: string, text: string][] {
  const copies = stages.filter(guestOfStage).flatMap((stage) => stage.objects.filter(copiedKeys));
  return Array.from(
    groupBy(sortedBy(copies, idOf), (copy) => String(guestClusterOf(copy))),
    ([id, ofGuest]) => [`${guestStageName(id)}.secrets.sh`, copyScript(parseGuest(id), ofGuest)],
  );
}
