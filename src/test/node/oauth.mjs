// The official client, given only the URL, finds a real provider, registers, signs in, queries, and steps up to write.
import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, SSEClientTransport, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import Provider from 'oidc-provider';
import { startJar } from './jar.mjs';

const SCOPES = ['ch:read', 'ch:write'];

const site = await listen();
const issuer = `http://127.0.0.1:${site.address().port}`;
const callback = `${issuer}/callback`;
site.on('request', provider().callback());

const spare = await listen();
const { port } = spare.address();
await once(spare.close(), 'close');
const url = await startJar('--sse', {
  MCP_CLICKHOUSE_ALLOW_WRITE: 'true',
  MCP_CLICKHOUSE_HTTP_PORT: String(port),
  MCP_CLICKHOUSE_HTTP_PUBLIC_URL: `http://127.0.0.1:${port}/mcp`,
  MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER: issuer,
  MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES: SCOPES[0],
  MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE: SCOPES[1],
});

let authProvider;
for (const [mode, revision] of [['legacy', '2025-11-25'], ['auto', '2026-07-28']]) {
  authProvider = keyring();
  const client = new Client({ name: 'proof', version: '1' }, { versionNegotiation: { mode } });
  const first = new StreamableHTTPClientTransport(url, { authProvider });
  await assert.rejects(client.connect(first), UnauthorizedError);
  await first.finishAuth(await signIn(authProvider.page));

  const transport = new StreamableHTTPClientTransport(url, { authProvider });
  await client.connect(transport);
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  await query(client);
  console.log(`${revision}: signed in with "${authProvider.tokens().scope}" and ran a query`);

  const write = { name: 'run_command', arguments: { sql: "INSERT INTO FUNCTION null('n UInt8') VALUES (1)" } };
  await assert.rejects(client.callTool(write), UnauthorizedError);
  await transport.finishAuth(await signIn(authProvider.page));
  assert.match((await client.callTool(write)).content[0].text, /written_rows/);
  console.log(`${revision}: stepped up to "${authProvider.tokens().scope}" and wrote`);
  await client.close();
}

const old = new Client({ name: 'proof', version: '1' });
await old.connect(new SSEClientTransport(new URL('/sse', url), { authProvider }));
await query(old);
console.log('SSE: ran a query with that token');
process.exit(0);

async function query(client) {
  const result = await client.callTool({ name: 'run_query', arguments: { sql: 'SELECT 123456 * 7' } });
  assert.match(result.content[0].text, /864192/);
}

async function listen() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

function provider() {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const getResourceServerInfo = (_, audience) => ({ audience, scope: SCOPES.join(' '), accessTokenFormat: 'jwt' });
  return new Provider(issuer, {
    jwks: { keys: [key] },
    scopes: ['openid', 'offline_access', ...SCOPES],
    // The client registers with the first scope that it needs. Held to that, it could never step up.
    extraClientMetadata: { properties: ['scope'], validator: (_, key, __, client) => void delete client[key] },
    features: { registration: { enabled: true }, resourceIndicators: { enabled: true, getResourceServerInfo } },
  });
}

/** What a host stores for its user. `page` is where the client would send the browser. */
function keyring() {
  const kept = {};
  return {
    redirectUrl: callback,
    clientMetadata: { redirect_uris: [callback], token_endpoint_auth_method: 'none', scope: SCOPES.join(' ') },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization(page) { this.page = page; },
  };
}

/** Plays the browser: follows redirects, and submits the login and consent forms. */
async function signIn(page) {
  const cookies = new Map();
  let form = {};
  while (!page.href.startsWith(callback)) {
    assert.equal(page.origin, issuer);
    const response = await fetch(page, { ...form, redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const html = await response.text();
    assert.ok(response.status < 400, html);
    const prompt = /name="prompt" value="(\w+)"/.exec(html)?.[1];
    form = prompt ? { method: 'POST', body: new URLSearchParams({ prompt, login: 'ann', password: 'any' }) } : {};
    page = new URL(response.headers.get('location') ?? page, page);
  }
  return page.searchParams;
}
