import { parseArgs } from 'node:util';
import { toProblem } from '../../../shared/errors.ts';
import { VERSION, findDataFolder } from '../installation.ts';
import { UsageError } from './invocation.ts';
import { SUBCOMMANDS } from './subcommands.ts';
import { forTerminal } from './terminal.ts';

function help(): string {
  const rows = [...SUBCOMMANDS.values(), { usage: 'pleat --help | --version', summary: '' }];
  const width = Math.max(...rows.map(({ usage }) => usage.length));
  return [
    "Pleat, a chat client for conversations that outgrow the model's context window.\n",
    ...rows.map(({ usage, summary }) => `  ${usage.padEnd(width)}  ${summary}`.trimEnd()),
    '\nSet PLEAT_DATA_DIR to use another data folder.',
  ].join('\n');
}

async function main(args: string[]): Promise<void> {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (flags.includes('--help') || flags.includes('-h') || args[0] === 'help') return console.log(help());
  if (args[0] === '--version') return console.log(VERSION);
  const [name = '', ...rest] = args;
  const subcommand = SUBCOMMANDS.get(name);
  if (!subcommand) throw new UsageError(`There is no command "${name}".`);
  const { values, positionals } = parseArgs({ args: rest, options: subcommand.options, allowPositionals: true });
  const [least, most] = subcommand.operands;
  if (positionals.length < least || positionals.length > most) throw new UsageError(`Usage: ${subcommand.usage}`);
  const { run } = await subcommand.load();
  await run({ options: values, operands: positionals });
}

async function offerBackup(): Promise<string> {
  const { listBackups } = await import('../../store/snapshots.ts');
  const [newest] = listBackups(findDataFolder());
  const afresh = 'To start with no conversations, move the data folder elsewhere.';
  if (!newest) return `There is no backup to restore. ${afresh}`;
  const date = new Date(newest.createdAt).toLocaleString();
  return `To go back to the backup of ${date}, run: pleat restore ${newest.name}\n${afresh}`;
}

async function report(error: NodeJS.ErrnoException): Promise<never> {
  // The reader has seen enough, as in `pleat list | head`.
  if (error.code === 'EPIPE') process.exit(0);
  if (error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS')) {
    console.error(`pleat: ${error.message}\nRun "pleat --help" to see the commands.`);
    process.exit(2);
  }
  const { code, message, detail } = toProblem(error);
  console.error(forTerminal(`pleat: ${message}${detail ? `\n${detail}` : ''}`));
  if (code === 'damaged') console.error(await offerBackup());
  process.exit(1);
}

process.stdout.on('error', (error: Error) => void report(error));
main(process.argv.slice(2)).catch(report);
