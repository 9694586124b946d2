import { isMap, listAt, mapAt, Path, valueAt, visit } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { parseYaml } from '../core/yaml-reader';

/** An image as an object names it. */
export interface NamedImage {
  readonly name: string;
  /** A pod's container, an image field of a custom resource, or text such as an argument or a configuration file. */
  readonly as: 'container' | 'field' | 'text';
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
