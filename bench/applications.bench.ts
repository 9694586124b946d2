import { atMost, Benchmark, medians, runNode } from './measure';

/** Every class is loaded, and the first output with a Secret loads cdk8s-plus-28 too. */
const program = (outdir: string, more = '') => `
  const { Chart } = require('cdk8s');
  const { apps, Platform, StagedApp } = require('./lib');
  const app = new StagedApp({ outdir: ${JSON.stringify(outdir)} });
  const { rootTenant } = new Platform(new Chart(app, 'prod'), 'Cozystack', { variant: 'isp-full' });
  const db = new apps.Postgres(rootTenant, 'Db', { name: 'db', users: { app: {} } });
  ${more}
  app.synth();`;

export const benchmark: Benchmark = (scratch) => {
  let runs = 0;
  const synth = (more?: string) => () => runNode(['-e', program(`${scratch}/out-${runs++}`, more)]);
  const [loading, plain, withSecret] = medians(
    15,
    () => runNode(['-e', 'require("cdk8s"); require("cdk8s-plus-28")']),
    synth(),
    synth('db.passwordOf("app");'),
  );
  const work = 'A program with the 30 classes loaded and isp-full, against loading cdk8s and cdk8s-plus-28';
  return [
    atMost(2, work, plain.seconds, loading.seconds),
    atMost(2, 'The same with a password as an `EnvValue`', withSecret.seconds, loading.seconds),
  ];
};
