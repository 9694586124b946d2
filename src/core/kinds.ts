import { groupOf, ObjectType } from './manifest';

const COZYSTACK = 'cozystack.io/v1alpha1';
const FLUX_SOURCES = 'source.toolkit.fluxcd.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';

/** The kinds that the model reads or writes. */
export const Kinds = {
  ApplicationDefinition: { apiVersion: COZYSTACK, kind: 'ApplicationDefinition' },
  ArtifactGenerator: { apiVersion: 'source.extensions.fluxcd.io/v1beta1', kind: 'ArtifactGenerator' },
  ClusterRoleBinding: { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRoleBinding' },
  ConfigMap: { apiVersion: 'v1', kind: 'ConfigMap' },
  CustomResourceDefinition: { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
  Deployment: { apiVersion: 'apps/v1', kind: 'Deployment' },
  GitRepository: { apiVersion: FLUX_SOURCES, kind: 'GitRepository' },
  HelmRelease: { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' },
  HelmRepository: { apiVersion: FLUX_SOURCES, kind: 'HelmRepository' },
  Job: { apiVersion: 'batch/v1', kind: 'Job' },
  Kustomization: { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' },
  KustomizeFile: { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' },
  Namespace: { apiVersion: 'v1', kind: 'Namespace' },
  OCIRepository: { apiVersion: FLUX_SOURCES, kind: 'OCIRepository' },
  Package: { apiVersion: COZYSTACK, kind: 'Package' },
  PackageSource: { apiVersion: COZYSTACK, kind: 'PackageSource' },
  Secret: { apiVersion: 'v1', kind: 'Secret' },
  ServiceAccount: { apiVersion: 'v1', kind: 'ServiceAccount' },
  ValidatingAdmissionPolicy: { apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicy' },
  ValidatingAdmissionPolicyBinding: { apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicyBinding' },
} as const satisfies Record<string, ObjectType>;

/** The group of tenants and applications, which Cozystack's API server presents as views of HelmReleases. */
export const APPLICATION_GROUP = 'apps.cozystack.io';

/** The one version of that group. */
export const APPLICATION_API_VERSION = `${APPLICATION_GROUP}/v1alpha1`;

/** The type of a Flux source of the given kind. */
export function fluxSourceType(kind: string): ObjectType {
  return { apiVersion: FLUX_SOURCES, kind };
}

/** Whether an object is any kind of Flux source. */
export function isFluxSource(object: ObjectType): boolean {
  return groupOf(object) === groupOf(Kinds.GitRepository);
}
