import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { Checkout } from './checkout';
import { TEMPLATE_COMMENT } from './stock';
import { compact } from '../../core/json';
import { DEFAULT_VARIANT } from '../conventions';
import { BundleEntry, BUNDLES } from '../types';

/** The folder of the platform chart. */
export const PLATFORM_CHART = 'packages/core/platform';

/** The platform templates whose logic `src/model/platform` mirrors. */
export const KNOWN_TEMPLATES: Readonly<Record<string, string>> = {
  '45454620b1b859416a7a802f34a488b0b42f965f11406592f4aae89b87f4264a': 'v1.5.4',
  '8ad48e0ae2394024dd63ae2ed58a301f1ae9208eb46befc75861c4dc1e09fc39': 'v1.6.2',
};

type Conditions = Pick<BundleEntry, 'systemVariant' | 'oidc' | 'proxyProtocol' | 'listed'>;

const ACTION = /\{\{-?\s*([\s\S]*?)\s*-?\}\}/g;
const PACKAGE_INCLUDE = /^include "cozystack\.platform\.package([\w.]*)" \(list "([^"]+)" (?:"([^"]+)")?/;

/** Equal to `find templates -type f | LC_ALL=C sort | xargs sha256sum | sha256sum` in the chart's folder. */
export function templatesDigest(checkout: Checkout): string {
  const chart = checkout.pathOf(PLATFORM_CHART);
  const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
  const files = readdirSync(path.join(chart, 'templates'), { recursive: true, encoding: 'utf8' })
    .map((file) => `templates/${file.replaceAll(path.sep, '/')}`)
    .filter((file) => statSync(path.join(chart, file)).isFile())
    .sort();
  // Git on Windows checks text out with CRLF.
  const content = (file: string) => checkout.text(`${PLATFORM_CHART}/${file}`).replaceAll('\r\n', '\n');
  return sha256(files.map((file) => `${sha256(content(file))}  ${file}\n`).join(''));
}

/**
 * Reads which packages each bundle installs, and when. This is no template engine: it understands the few conditions
 * that the known templates use, and so must be given known templates only.
 */
export function readBundles(checkout: Checkout): BundleEntry[] {
  const actionsOf = (file: string) => {
    const template = checkout.text(`${PLATFORM_CHART}/templates/${file}`).replace(TEMPLATE_COMMENT, '');
    return Array.from(template.matchAll(ACTION), ([, action]) => action);
  };
  const helpers = actionsOf('_helpers.tpl');
  const inline = (action: string): string[] => {
    const name = /^include ("cozystack\.platform\.system\.[\w-]+")/.exec(action)?.[1];
    const start = helpers.indexOf(`define ${name}`);
    return name ? helpers.slice(start + 1, helpers.indexOf('end', start)) : [action];
  };
  return BUNDLES.flatMap((bundle) => entriesOf(bundle, actionsOf(`bundles/${bundle}.yaml`).flatMap(inline)));
}

function entriesOf(bundle: BundleEntry['bundle'], actions: readonly string[]): BundleEntry[] {
  const entries: BundleEntry[] = [];
  const open: Conditions[] = [];
  for (const action of actions) {
    const [, helper, name, variant] = PACKAGE_INCLUDE.exec(action) ?? [];
    if (/^(?:if|with|range) /.test(action)) open.push(conditionOf(action));
    else if (action === 'else') open.push(open.pop()?.oidc ? { oidc: false } : {});
    else if (action === 'end') open.pop();
    else if (name) {
      const optIn = helper.includes('.optional') ? { listed: name } : {};
      const chosen = helper.endsWith('.default') ? DEFAULT_VARIANT : variant;
      entries.push(compact({ package: name, bundle, variant: chosen, ...Object.assign(optIn, ...open) }));
    }
  }
  return entries;
}

function conditionOf(action: string): Conditions {
  return compact({
    systemVariant: /^if eq \.Values\.bundles\.system\.variant "([^"]+)"$/.exec(action)?.[1],
    oidc: action === 'if .Values.authentication.oidc.enabled' || undefined,
    proxyProtocol: action === 'if .Values.publishing.proxyProtocol' || undefined,
    listed:
      action === 'if $gpuEnabled' ? 'cozystack.gpu-operator' : /^if has "([^"]+)" .*enabledPackages/.exec(action)?.[1],
  });
}
