import { memoryLimit } from '../../presets';
import { formatPath, JsonMap, listAt, valueAt } from '../../../core/json';
import { counted } from '../../../core/wording';
import { Refusal } from '../../kind-description';

/** Below this, the Java process of a broker or of ZooKeeper is likely to be killed as it starts. */
const LEAST_MEBIBYTES = 512;

/** Kafka creates no topic with more copies than there are brokers. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  const brokers = Number(valueAt(values, ['kafka', 'replicas']));
  for (const index of listAt(values, ['topics']).keys()) {
    const path = ['topics', index, 'replicas'];
    const copies = Number(valueAt(values, path));
    if (!(copies > brokers)) continue;
    const problem = `has ${copies} for ${formatPath(path)}, but only ${counted(brokers, 'broker')}`;
    yield [path, problem, 'Give the topic fewer replicas, or raise kafka.replicas.', 'cannot-run'];
  }
}

/** The servers that have too little memory. */
export function* doubts(values: JsonMap): Iterable<Refusal> {
  for (const component of ['kafka', 'zookeeper']) {
    const memory = memoryLimit(values, [component]);
    if (!memory || memory.mebibytes >= LEAST_MEBIBYTES) continue;
    const problem = `has ${valueAt(values, memory.path)} for ${formatPath(memory.path)}, but a Java server is unlikely to start with less than ${LEAST_MEBIBYTES}Mi`;
    yield [memory.path, problem, 'Give the server 1Gi of memory or more, as the preset c1.small does.'];
  }
}
