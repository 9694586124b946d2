/** A release needs something that is not there. Another release may yet render it; otherwise only a cluster has it. */
export class ReleaseBlockedError extends Error {}
