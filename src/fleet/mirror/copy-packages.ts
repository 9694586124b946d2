import type { Copied } from './copy-chart';
import { PackagesTarget } from './targets';
import { DiagnosticError } from '../../core/diagnostic';
import { show } from '../../core/sensitive';
import { parseSourceRef } from '../../cozystack/platform/source-ref';
import { OciRepository, parseOciReference } from '../../tools/oci';

/**
 * Puts Cozystack's package artifact in a mirror byte for byte, so that its digest stays, unless it is there.
 * @param recorded the digest that an earlier run copied. A tag that has moved since is not followed.
 */
export async function copyPackages(
  target: PackagesTarget,
  recorded: string | undefined,
  dryRun: boolean,
): Promise<Copied> {
  const [source, mirror] = [target.url, target.mirror].map((url) => new OciRepository(parseOciReference(url)));
  const digest = recorded ?? (await digestAt(source, target));
  if (await mirror.has(digest)) return { digest, wasThere: true };
  if (dryRun) await source.manifest(digest);
  // Registries collect what has no tag as garbage.
  else await copy(source, mirror, digest, `pinned-${digest.replace(/^.*:/, '').slice(0, 12)}`);
  return { digest, wasThere: false };
}

async function digestAt(source: OciRepository, target: PackagesTarget): Promise<string> {
  const { ref, objections } = parseSourceRef(target.ref, 'OCIRepository');
  if (objections.length === 0 && ref.digest) return ref.digest;
  if (objections.length === 0 && !ref.semver) return (await source.manifest(ref.tag ?? 'latest')).digest;
  throw new DiagnosticError({
    code: 'invalid-source',
    message: `the platformSourceRef ${show(target.ref)} does not name one artifact to mirror`,
    next: objections.join(' ') || 'Set it to digest=… or tag=….',
  });
}

async function copy(source: OciRepository, mirror: OciRepository, digest: string, tag = digest): Promise<void> {
  const manifest = await source.manifest(digest);
  for (const inner of manifest.manifests) await copy(source, mirror, inner.digest);
  for (const blob of [manifest.config ?? [], manifest.layers].flat())
    await mirror.putBlob(blob.digest, () => source.blob(blob.digest));
  await mirror.putManifest(tag, manifest);
}
