import { addCommand } from '../commands/add';
import { delCommand } from '../commands/del';
import { graphCommand } from '../commands/graph';
import { initCommand } from '../commands/init';
import { listCommand } from '../commands/list';
import { schemaCommand } from '../commands/schema';
import { whyCommand } from '../commands/why';
import { DefineCommand } from '../io';

export const EXPLORE_COMMANDS: DefineCommand[] = [
  listCommand,
  whyCommand,
  graphCommand,
  addCommand,
  delCommand,
  initCommand,
  schemaCommand,
];
