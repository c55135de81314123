import { mkdir, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { example, number, optionsFrom } from './flags.js';

export function mcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve assistants through the Model Context Protocol, on standard input and output')
    .option('--out <dir>', 'the only folder that it reads and writes (default: deeptrawl-out)')
    .option('--allow-private', 'let the assistant name addresses on this machine or a private network')
    .option('--max-requests <n>', 'the most that one job may send', number)
    .option('--delay <ms>', 'between requests to a host (default: 1000)', number)
    .option('--user-agent <text>', 'how to introduce yourself')
    .option('--proxy <url>', 'an HTTP proxy for all requests, or env')
    .option('--storage-state <file>', 'cookies and local storage, as Playwright saves them')
    .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
    .addHelpText('after', example('deeptrawl mcp --out ~/trawls'))
    .action(async ({ allowPrivate, ...flags }: { allowPrivate?: boolean }) => {
      const [{ serveStdio }, { createServer }, { Jobs }, { runOptions }] = await Promise.all([
        import('@modelcontextprotocol/server/stdio'),
        import('../mcp/server.js'),
        import('../mcp/workspace.js'),
        import('../input/options.js'),
      ]);
      const options = await optionsFrom(runOptions, { ...flags, publicOnly: !allowPrivate });
      for (const file of ['storageState', 'browser'] as const) options[file] &&= resolve(options[file]);
      await mkdir(options.out, { recursive: true });
      options.out = await realpath(options.out);
      // The files that tools name are looked for here.
      process.chdir(options.out);
      const jobs = new Jobs(options.delayMs);
      serveStdio(() => createServer(options, jobs));
      const end = () => void jobs.stop().then(() => process.exit());
      process.once('SIGINT', end).once('SIGTERM', end).stdin.once('end', end);
    });
}
