/** The options of a workflow contradict each other or the input. The command line exits with 2. */
export class UsageError extends Error {}
