// Runs every server scenario of the official suite. Exits 1 if a check fails that applies to this server.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, startJar } from './jar.mjs';

/** Why a check does not apply, and the scenarios or checks of which that is true. */
const NOT_APPLICABLE = [
  ['no prompts, completions or subscriptions are offered',
    /^(prompts-|completion-|resources-(un)?subscribe|sep-2549-prompts-list)/],
  ['no tool has x-mcp-header', /^http-custom-header-/],
  ["it needs the suite's own sample tools or resources",
    /^(tools-call-|elicitation-|json-schema-|input-required-|resources-read-|resources-templates-read|server-sse-polling)/],
  ["it needs the suite's own sample tools or resources",
    /^sep-2575-(server-rejects-undeclared|missing-capability|http-server-no-independent|server-no-log)/],
];

const url = await startJar('--http', {
  MCP_CLICKHOUSE_HTTP_AUTH_DISABLED: 'true',
  // The suite expects a page on this machine to be let in.
  MCP_CLICKHOUSE_HTTP_ALLOWED_ORIGINS: 'http://127.0.0.1:*',
});
const suite = join(import.meta.dirname, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
let failed = false;

for (const revision of ['2025-11-25', '2026-07-28']) {
  const folder = scratchFolder();
  const options = ['--url', url.href, '--suite', 'all', '--spec-version', revision, '-o', folder];
  spawnSync(process.execPath, [suite, 'server', ...options], { stdio: 'ignore' });
  const groups = Object.groupBy(readdirSync(folder).map((name) => judge(folder, name)), ({ verdict }) => verdict);
  console.log(revision);
  for (const [verdict, scenarios] of Object.entries(groups).sort()) {
    console.log(`  ${verdict} (${scenarios.length}): ${scenarios.map(({ name }) => name).join(', ')}`);
  }
  failed ||= 'FAILED' in groups || !('passed' in groups);
}
process.exit(failed ? 1 : 0);

function judge(folder, run) {
  const name = run.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '');
  const checks = JSON.parse(readFileSync(join(folder, run, 'checks.json')));
  const reason = (id) => NOT_APPLICABLE.find(([, pattern]) => pattern.test(id))?.[0];
  if (reason(name)) return { name, verdict: `not applicable: ${reason(name)}` };
  const faults = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING').map(({ id }) => id);
  if (!faults.every(reason) || !checks.some(({ status }) => status === 'SUCCESS')) {
    return { name: `${name} [${faults}]`, verdict: 'FAILED' };
  }
  return faults.length === 0
    ? { name, verdict: 'passed' }
    : { name: `${name} [${faults}]`, verdict: 'passed but for checks that do not apply' };
}
