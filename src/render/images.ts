import { BUILT_IN_RESOURCES } from '../core/api-resources';
import type { Artifact } from './charts';
import { ReleaseOutcome, Rendering } from './types';
import { groupBy, sortedBy, unique } from '../core/collections';
import { compact, isMap, listAt, mapAt, Path, valueAt, visit } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, groupOf, isType, Manifest } from '../core/manifest';
import { parseYaml } from '../core/yaml-reader';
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
  /** A pod's container, an image field of a custom resource, or text such as an argument or a configuration file. */
  readonly as: 'container' | 'field' | 'text';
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

/** An image as an object names it. */
export interface NamedImage {
  readonly name: string;
  readonly as: ImageUse['as'];
}

const NAME = String.raw`[a-z\d][a-z\d._-]*`;
const TAG = String.raw`:\w[\w.-]*`;
const DIGEST = String.raw`@sha256:[\da-f]{64}`;
const REFERENCE = new RegExp(String.raw`^(?:[\w.-]+(?::\d+)?/)?${NAME}(?:/${NAME})*(?:${TAG})?(?:${DIGEST})?$`);
/** In free text, only a name with a host and a version is taken for an image. */
const IN_TEXT = new RegExp(
  String.raw`(?<=^|[\s="',]|docker://)(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?(?:/${NAME})+` +
    String.raw`(?:(?=:[\w.-]*\d|:latest)${TAG}(?:${DIGEST})?|${DIGEST})(?=$|[\s"',])`,
  'g',
);
const CONTAINER_LISTS = /^(?:containers|initContainers|ephemeralContainers)$/;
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

/** The images that an object names. */
export function imagesIn(object: Manifest): NamedImage[] {
  // A schema names examples, a Secret is not to be shown, and values reach the workloads that are listed anyway.
  const passedOver = [
    Kinds.CustomResourceDefinition,
    Kinds.ApplicationDefinition,
    Kinds.Secret,
    Kinds.HelmRelease,
    Kinds.Package,
  ];
  if (passedOver.some((type) => isType(object, type))) return [];
  const images: NamedImage[] = [];
  const body = { ...object, metadata: undefined };
  visit(body, (value, path) => {
    const named = /image(?:Name)?$/i.test(String(path.at(-1))) ? namedAt(body, path) : undefined;
    if (named) images.push(named);
    else if (typeof value === 'string' && !path.includes('metadata'))
      for (const name of [...(value.match(IN_TEXT) ?? []), ...linstorImages(value)]) images.push({ name, as: 'text' });
  });
  return images;
}

/** The image in a field: whole, as a map of its parts, or with its version in the next field. */
function namedAt(body: object, path: Path): NamedImage | undefined {
  const value = valueAt(body, path);
  const isContainer = path.at(-1) === 'image' && CONTAINER_LISTS.test(String(path.at(-3)));
  const { registry, repository, tag, version = tag, digest } = mapAt(body, isMap(value) ? path : path.slice(0, -1));
  const bare = isMap(value) ? [registry, repository].filter(Boolean).join('/') : value;
  if (typeof bare !== 'string') return undefined;
  const tagged = version && !isContainer && !/[:@][^/]*$/.test(bare) ? `${bare}:${version}` : bare.trim();
  const name = isMap(value) && REFERENCE.test(`${tagged}@${digest}`) ? `${tagged}@${digest}` : tagged;
  // Outside a container, a bare word is more likely the name of a disk or a flavour.
  if (!REFERENCE.test(name) || !(isContainer || /[/:]/.test(name))) return undefined;
  return { name, as: isContainer ? 'container' : 'field' };
}

/** Every platform with storage runs LINSTOR, whose operator puts its images together from a file of parts. */
function linstorImages(text: string): string[] {
  if (!/^base: /m.test(text) || !/^components:/m.test(text)) return [];
  const file = parseYaml(text, 'images').documents[0]?.value;
  const names = Object.values(mapAt(file, ['components'])).flatMap((component) => {
    const { tag, digest } = mapAt(component, []);
    return [component, ...listAt(component, ['match'])]
      .flatMap((choice) => valueAt(choice, ['image']) ?? [])
      .map((image) => `${valueAt(file, ['base'])}/${image}:${tag}${digest ? `@${digest}` : ''}`);
  });
  return names.filter((name) => REFERENCE.test(name));
}
