import { GUEST_CLUSTER_ANNOTATION } from '../core/manifest';

/**
 * The annotations by which a manifest carries what the user decided about it. They keep everything that follows
 * from a declaration a pure function of the manifests, and give YAML input the same powers as constructs.
 */
export const Annotations = {
  /** On the operator's Deployment: the catalog that the platform was synthesized from. */
  cozystackVersion: 'cozy8s/cozystack-version',
  /** Beside it, for an imported release: the digest of that catalog. */
  catalogDigest: 'cozy8s/catalog-digest',
  /** `retain` or `destroy`. */
  removalPolicy: 'cozy8s/removal-policy',
  /** On an `apps.cozystack.io` object of the input: `api-object`, to emit it as that. It is not emitted itself. */
  form: 'cozy8s/form',
  /** The stage that holds the object. */
  stage: 'cozy8s/stage',
  /** The stages that the object's stage follows, joined by commas. */
  stageAfter: 'cozy8s/stage-after',
  /** `true` where the object's stage is ready only once its objects are healthy. */
  stageWait: 'cozy8s/stage-wait',
  /** On a Flux Kustomization that was generated for a stage: that stage. */
  appliesStage: 'cozy8s/applies-stage',
  /** On the placeholder that an object leaves in its former stage: its present stage. */
  movedTo: 'cozy8s/moved-to',
  /** On the output of `render`, which is never applied: the release that the object is from. */
  reviewOnly: 'cozy8s/review-only',
  /** The guest cluster that the object is for, as the tenant's namespace and the cluster's release. */
  guestCluster: GUEST_CLUSTER_ANNOTATION,
  /** On an object of a guest cluster: which of that cluster's kubeconfigs Flux applies the object's stage with. */
  guestKubeconfigKey: 'cozy8s/guest-kubeconfig-key',
  /** On a Secret of a guest cluster: the keys that it gets from the host's Secret of that name, joined by commas. */
  copiedKeys: 'cozy8s/copied-entries',
  /** Followed by a diagnostic code; the value is the reason. */
  waiverPrefix: 'waive.cozy8s/',
  fluxPrune: 'kustomize.toolkit.fluxcd.io/prune',
  fluxForce: 'kustomize.toolkit.fluxcd.io/force',
  fluxApply: 'kustomize.toolkit.fluxcd.io/ssa',
} as const;

/** Whether an annotation speaks to us or to Flux, and so belongs on the applied object as it is. */
export function isDeliveryAnnotation(key: string): boolean {
  return /^(?:cozy8s|waive\.cozy8s|kustomize\.toolkit\.fluxcd\.io)\//.test(key);
}

/** The fault of applying an object that has `Annotations.reviewOnly`. */
export const RENDERED_INPUT = {
  code: 'rendered-input',
  message: 'this is the output of render, which is for review only',
  next: 'Take it out of the input: Flux installs these objects from their charts.',
} as const;
