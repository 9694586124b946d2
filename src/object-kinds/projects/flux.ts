import { spec } from '../rows';
import { Project } from '../types';
import { valueAt } from '../../core/json';

export const project: Project = {
  name: 'Flux',
  repository: 'fluxcd/kustomize-controller',
  version: 'v1.8.0',
  groups: {
    'helm.toolkit.fluxcd.io': {
      kinds: { HelmRelease: { holds: 'everything that its chart installed', hasNoVolumeFields: true } },
    },
    'kustomize.toolkit.fluxcd.io': {
      kinds: {
        Kustomization: {
          holds: 'everything that it applied, if it prunes',
          changes: [
            {
              fields: spec('targetNamespace namePrefix nameSuffix'),
              when: 'changes',
              kind: 'delete',
              source: 'docs/spec/v1/kustomizations.md',
              outcome: 'Each object that this moves or renames is pruned, and a new one starts empty.',
              only: { where: 'with `prune`', test: (_, after) => valueAt(after, ['spec', 'prune']) === true },
            },
          ],
        },
      },
    },
    'source.toolkit.fluxcd.io': { settings: 'all' },
    'source.extensions.fluxcd.io': { settings: 'all' },
    'notification.toolkit.fluxcd.io': { settings: 'all' },
    'image.toolkit.fluxcd.io': { settings: 'all' },
  },
};
