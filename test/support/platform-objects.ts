/** Valid objects of the kinds that a platform's owner writes. */

/** An object of any type. */
export function objectOf(apiVersion: string, kind: string, name: string, namespace?: string, body: object = {}): any {
  return { apiVersion, kind, metadata: namespace ? { name, namespace } : { name }, ...body };
}

/** A StorageClass of LINSTOR. */
export function storageClass(name: string, body: object = {}) {
  const provisioner = 'linstor.csi.linbit.com';
  return objectOf('storage.k8s.io/v1', 'StorageClass', name, undefined, { provisioner, ...body });
}

/** An address pool of MetalLB. */
export function addressPool(name: string, spec: object = { addresses: ['192.0.2.128/25'] }) {
  return objectOf('metallb.io/v1beta1', 'IPAddressPool', name, 'cozy-metallb', { spec });
}

/** A group in Keycloak's realm. */
export function keycloakGroup(name: string, spec: object = {}) {
  const realmRef = { kind: 'ClusterKeycloakRealm', name: 'keycloakrealm-cozy' };
  return objectOf('v1.edp.epam.com/v1', 'KeycloakRealmGroup', name, 'cozy-keycloak', {
    spec: { name, realmRef, ...spec },
  });
}

/** A storage pool of LINSTOR on one disk of every node. */
export function storagePool(name: string, device = '/dev/sdb', more: object = {}) {
  const storagePools = [{ name, zfsPool: {}, source: { hostDevices: [device] } }];
  return objectOf('piraeus.io/v1', 'LinstorSatelliteConfiguration', name, undefined, {
    spec: { storagePools, ...more },
  });
}
