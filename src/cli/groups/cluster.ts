import { DefineCommand } from '../io';

export const CLUSTER_COMMANDS: DefineCommand[] = [];
