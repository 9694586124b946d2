import { cacheKey, mayCacheRenders, readCached, sweepCache, withScratchSync, writeCached } from './cache';
import { DEFAULT_KUBE_VERSION, HELM, helmTemplate, TemplateRequest } from './helm';
import { runProgramSync, RunResult } from './process';
import { withCallsReplaced } from './replace-function';
import { FileMap, writeFolder } from '../core/file-tree';
import { Manifest } from '../core/manifest';

/** A render of a chart that is held in memory. */
export type OfflineRequest = Omit<TemplateRequest, 'chart' | 'server'> & { readonly files: FileMap };

/** What Helm printed, or how it failed. */
export type OfflineResult = { readonly stdout: string } | Pick<RunResult, 'stderr' | 'status'>;

const ANSWERS_FILE = 'templates/_cozy8s-lookup.tpl';

/** A copy of a chart whose `lookup` finds these objects by name, and nothing else. It needs no server to ask. */
export function withLookupsAnswered(files: FileMap, objects: readonly Manifest[]): FileMap {
  const answering = withCallsReplaced(files, 'lookup', (args) => `(include "cozy8s.lookup" (list ${args}) | fromJson)`);
  if (!answering) return files;
  const answers = objects.map((each) => [
    [each.apiVersion, each.kind, each.metadata.namespace ?? '', each.metadata.name].join(' '),
    each,
  ]);
  // Encoded, so that nothing in an object is read as a template.
  const encoded = Buffer.from(JSON.stringify(Object.fromEntries(answers))).toString('base64');
  const helper = `{{- define "cozy8s.lookup" }}{{ get (b64dec "${encoded}" | fromJson) (join " " .) | default dict | toJson }}{{ end }}`;
  return new Map(answering).set(ANSWERS_FILE, Buffer.from(helper));
}

/** Runs `helm template` and waits for it. What it prints is cached, so the same request needs Helm only once. */
export function renderOffline({ files, ...request }: OfflineRequest): OfflineResult {
  const contents = Array.from(files, ([name, content]) => [name, content.toString('base64')]);
  const key = cacheKey('offline', DEFAULT_KUBE_VERSION, request, contents);
  const cached = readCached('texts', key);
  if (cached) return { stdout: cached.toString() };
  const { ok, stdout, stderr, status } = withScratchSync((chart) => {
    writeFolder(chart, files);
    return runProgramSync(HELM, ...helmTemplate({ ...request, chart }));
  });
  if (!ok) return { stderr, status };
  if (mayCacheRenders()) writeCached('texts', key, stdout);
  sweepCache();
  return { stdout: stdout.toString() };
}
