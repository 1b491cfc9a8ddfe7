import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** A folder that goes when this process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-clickhousex-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the JAR on MCP_CLICKHOUSE_DSN until this process ends, and gives the URL of /mcp. */
export function startJar(option, variables) {
  const { PATH, MCP_CLICKHOUSE_DSN } = process.env;
  if (!MCP_CLICKHOUSE_DSN) throw new Error('Set MCP_CLICKHOUSE_DSN.');
  const jar = join(import.meta.dirname, '../../../target/mcp-clickhousex.jar');
  const env = { PATH, MCP_CLICKHOUSE_DSN, HOME: scratchFolder(), MCP_CLICKHOUSE_HTTP_PORT: '0', ...variables };
  const server = spawn('java', ['-jar', jar, option], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  process.on('exit', () => server.kill());
  return new Promise((resolve, reject) => {
    server.on('exit', () => reject(new Error('The JAR did not start.')));
    createInterface({ input: server.stderr }).on('line', (line) => {
      const url = /^Listening on (\S+)/.exec(line)?.[1];
      if (url) resolve(new URL(url));
      else console.error(line);
    });
  });
}
