// The official client, given only the server's URL, signs in and calls tools. Arguments: that URL, and the issuer's.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { SSEClientTransport, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { newHost } from './host.mjs';
import { CALLBACK, signIn, startProvider } from './provider.mjs';

const server = new URL(process.argv[2]);
const provider = await startProvider(process.argv[3]);
after(provider.close);

async function signedIn(context, Transport, url, mode) {
  const host = newHost(Transport, url, mode, CALLBACK, signIn);
  await assert.rejects(host.connect(context), UnauthorizedError);
  assert.equal(host.kept.page.searchParams.get('resource'), url.href);
  assert.equal(host.kept.page.searchParams.get('code_challenge_method'), 'S256');
  await host.finishAuth();
  assert.deepEqual(provider.takeGrants(), ['authorization_code']);
  return host;
}

async function call(client, name, sql) {
  const result = await client.callTool({ name, arguments: { sql } });
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

const query = async (client) => assert.match(await call(client, 'run_query', 'SELECT 123456 * 7'), /864192/);

for (const [revision, mode] of [['2025-11-25', 'legacy'], ['2026-07-28', { pin: '2026-07-28' }]]) {
  test(`${revision}: discovers, registers, signs in, queries, and signs in again to write`, async (context) => {
    const host = await signedIn(context, StreamableHTTPClientTransport, server, mode);
    const client = await host.connect(context);
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    await client.listTools();
    await query(client);

    const write = () => call(client, 'run_command', "INSERT INTO FUNCTION null('n UInt8') VALUES (1)");
    assert.doesNotMatch(host.kept.tokens.scope, /ch:write/);
    await assert.rejects(write(), UnauthorizedError);
    await host.finishAuth();
    assert.deepEqual(provider.takeGrants(), ['authorization_code']);
    assert.match(await write(), /written_rows/);
  });
}

test('SSE: signs in and queries', async (context) => {
  const host = await signedIn(context, SSEClientTransport, new URL('/sse', server), 'legacy');
  await query(await host.connect(context));
});

const part = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
const withClaims = (token, more) => {
  const [header, claims, signature] = token.split('.');
  return [header, part({ ...JSON.parse(Buffer.from(claims, 'base64url')), ...more }), signature].join('.');
};

for (const [fault, claims, alter] of [
  ['expired', { exp: Math.floor(Date.now() / 1000) - 120 }, (token) => token],
  ['for another audience', { aud: 'https://other.example.test/mcp' }, (token) => token],
  ['unsigned', {}, (token) => `${part({ alg: 'none' })}.${token.split('.')[1]}.`],
  ['wrongly signed', {}, (token) => withClaims(token, { sub: 'bob' })],
]) {
  test(`a token that is ${fault} gets 401, and the client refreshes it`, async (context) => {
    provider.spoilNextToken(claims);
    const host = await signedIn(context, StreamableHTTPClientTransport, server, 'auto');
    const token = (host.kept.tokens.access_token = alter(host.kept.tokens.access_token));
    const response = await fetch(server, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
    assert.equal(response.status, 401);
    assert.match(response.headers.get('www-authenticate'), /invalid_token/);
    await query(await host.connect(context));
    assert.deepEqual(provider.takeGrants(), ['refresh_token']);
  });
}
