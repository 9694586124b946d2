import { BUILT_IN_RESOURCES } from '../core/api-resources';
import type { Artifact } from './charts';
import { ReleaseOutcome, Rendering } from './types';
import { groupBy, sortedBy, unique } from '../core/collections';
import { compact } from '../core/json';
import { describe, groupOf, Manifest } from '../core/manifest';
import { imagesIn, NamedImage } from '../model/named-images';
import { formatOciReference, parseOciReference } from '../tools/oci';

/** The version of the JSON that `images --format json` prints. */
export const IMAGES_FORMAT_VERSION = 1;

/** One image, and where it is named. */
export interface Image {
  /** In full, with its registry. */
  readonly image: string;
  readonly tag?: string;
  readonly digest?: string;
  readonly uses: readonly ImageUse[];
}

/** One place that names an image. */
export interface ImageUse {
  /** Absent for an object of the input. */
  readonly release?: string;
  readonly guestCluster?: string;
  readonly object: string;
  readonly as: NamedImage['as'];
}

/** What a site without internet must hold, as far as rendering shows it. */
export interface Inventory {
  readonly images: readonly Image[];
  readonly artifacts: readonly Artifact[];
  readonly unseen: {
    /** The custom kinds in use, for which an operator may start pods with images that no manifest names. */
    readonly customKinds: readonly { readonly kind: string; readonly count: number }[];
    readonly releases: readonly Pick<ReleaseOutcome, 'release' | 'guestCluster' | 'status' | 'reason'>[];
  };
}

/** Groups whose objects only configure or describe something. */
const STARTS_NO_PODS =
  /(?:^|\.)(?:cozystack\.io|fluxcd\.io|cert-manager\.io|cilium\.io|(?:networking|storage|autoscaling|objectstorage)\.k8s\.io|instancetype\.kubevirt\.io)$/;
const ONLY_CONFIGURES = /(?:Scrape|Rule|Monitor|Dashboard|Datasource|Template)$/;

/** The images and artifacts of the declared objects and of everything that was rendered. */
export function inventoryOf(declared: readonly Manifest[], { releases, artifacts }: Rendering): Inventory {
  const groups: Pick<Partial<ReleaseOutcome>, 'release' | 'guestCluster' | 'objects'>[] = [
    { objects: declared },
    ...releases,
  ];
  const found = groups.flatMap(({ release, guestCluster, objects = [] }) =>
    objects.flatMap((object) =>
      imagesIn(object).map(({ name, as }) => ({
        reference: parseOciReference(name),
        use: compact({ release, guestCluster, object: describe(object), as }),
      })),
    ),
  );
  const byImage = groupBy(found, ({ reference }) => formatOciReference(reference));
  const images = Array.from(byImage, ([image, entries]) => {
    const { tag, digest } = entries[0].reference;
    return compact({
      image,
      tag,
      digest,
      uses: [...new Map(entries.map(({ use }) => [JSON.stringify(use), use])).values()],
    });
  });
  const builtIn = unique(BUILT_IN_RESOURCES.map(groupOf));
  const custom = groups
    .flatMap(({ objects = [] }) => objects)
    .filter(
      (each) =>
        !builtIn.includes(groupOf(each)) && !STARTS_NO_PODS.test(groupOf(each)) && !ONLY_CONFIGURES.test(each.kind),
    );
  const byKind = groupBy(custom, (object) => `${object.kind}.${groupOf(object)}`);
  return {
    images: sortedBy(images, ({ image }) => image),
    artifacts,
    unseen: {
      customKinds: sortedBy(byKind, ([kind]) => kind).map(([kind, objects]) => ({ kind, count: objects.length })),
      releases: releases
        .filter(({ status }) => status !== 'rendered')
        .map(({ release, guestCluster, status, reason }) => compact({ release, guestCluster, status, reason })),
    },
  };
}
