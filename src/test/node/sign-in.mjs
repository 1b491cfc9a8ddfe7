// The official client signs in through this server, in Chromium, while requests alternate between replicas.
// Arguments: the provider's kind, its issuer, our client id and secret there, the public URL, and each replica's URL.
import assert from 'node:assert/strict';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import Provider from 'oidc-provider';
import { chromium } from 'playwright-core';
import { newHost } from './host.mjs';

const [kind, issuer, clientId, clientSecret, publicUrl, ...replicas] = process.argv.slice(2);
const server = new URL(publicUrl);
const isReal = kind === 'oidc';
const listeners = [];

async function listen(port, handler) {
  const listener = createServer(handler).listen(port, '127.0.0.1');
  listeners.push(listener);
  await once(listener, 'listening');
  return `http://127.0.0.1:${listener.address().port}`;
}

let turn = 0;
await listen(server.port, (incoming, outgoing) => {
  const { method, headers } = incoming;
  const target = new URL(incoming.url, replicas[turn++ % replicas.length]);
  const relay = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
  incoming.pipe(request(target, { method, headers }, relay).on('error', () => outgoing.destroy()));
});

// The host's own listener, which also serves as somebody else's page.
let foreignPage = '';
const hostSite = await listen(0, (incoming, outgoing) =>
  outgoing.writeHead(200, { 'content-type': 'text/html' }).end(incoming.url === '/foreign' ? foreignPage : 'Done'));
const callback = `${hostSite}/callback`;

const groups = { ann: ['analysts'], bob: ['analysts'], eve: ['interns'] };
if (isReal) {
  const provider = new Provider(issuer, {
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: [randomUUID()] },
    clients: [{
      client_id: clientId,
      client_secret: clientSecret,
      redirect_uris: [new URL('/auth/callback', server).href],
      grant_types: ['authorization_code', 'refresh_token'],
    }],
    claims: { email: ['email', 'email_verified'], groups: ['groups'] },
    ttl: { AccessToken: 600, IdToken: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    findAccount: (context, sub) => groups[sub] && {
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: groups[sub] }),
    },
  });
  await listen(new URL(issuer).port, provider.callback());
}

const browser = await chromium.launch({
  executablePath: process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync),
  // The provider's pages would fetch a font from the internet.
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost', '--disable-quic'],
});
after(async () => {
  await browser.close();
  listeners.forEach((listener) => listener.close().closeAllConnections());
});

async function open(url) {
  const page = await browser.newPage();
  await page.goto(String(url));
  return page;
}

const as = (login, decision = 'Allow') => async (url) => {
  const page = await open(url);
  assert.match(await page.innerText('body'), /Example desk asks to/);
  await page.screenshot({ path: 'consent.png' });
  await page.getByRole('button', { name: decision }).click();
  if (isReal && decision === 'Allow') {
    await page.fill('[name=login]', login);
    await page.fill('[name=password]', 'any');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
  }
  await page.waitForURL(`${callback}?**`);
  const { searchParams } = new URL(page.url());
  await page.close();
  return searchParams;
};

async function sentToSignIn(context, person, mode = 'auto') {
  const host = newHost(StreamableHTTPClientTransport, server, mode, callback, person);
  await assert.rejects(host.connect(context), UnauthorizedError);
  return host;
}

async function query(host, context) {
  const client = await host.connect(context);
  const result = await client.callTool({ name: 'run_query', arguments: { sql: 'SELECT 123456 * 7' } });
  assert.match(result.content[0].text, /864192/);
}

for (const [revision, mode] of [['2025-11-25', 'legacy'], ['2026-07-28', { pin: '2026-07-28' }]]) {
  test(`${kind}, ${revision}: registers, consents, signs in, queries and refreshes`, async (context) => {
    const host = await sentToSignIn(context, as('ann'), mode);
    await host.finishAuth();
    await query(host, context);
    for (let round = 0; round < 2; round++) {
      const used = host.kept.tokens.refresh_token;
      host.kept.tokens.access_token = 'expired';
      await query(host, context);
      assert.notEqual(host.kept.tokens.refresh_token, used);
    }
  });
}

if (isReal) {
  test('the client asks for consent again in order to write', async (context) => {
    const host = await sentToSignIn(context, as('ann'));
    await host.finishAuth();
    const client = await host.connect(context);
    const sql = "INSERT INTO FUNCTION null('n UInt8') VALUES (1)";
    const write = () => client.callTool({ name: 'run_command', arguments: { sql } });
    await assert.rejects(write(), UnauthorizedError);
    await host.finishAuth();
    assert.match((await write()).content[0].text, /written_rows/);
  });

  test('a person who denies, or is not allowed, gets no code', async (context) => {
    for (const [person, cause] of [[as('ann', 'Deny'), /did not allow/], [as('eve'), /not allowed/]]) {
      const outcome = await person((await sentToSignIn(context, person)).kept.page);
      assert.match(outcome.get('error_description'), cause);
      assert.equal(outcome.get('code'), null);
    }
  });

  test('a person whom the provider has removed cannot refresh', async (context) => {
    const host = await sentToSignIn(context, as('bob'));
    await host.finishAuth();
    delete groups.bob;
    const { client, tokens } = host.kept;
    const form = { grant_type: 'refresh_token', refresh_token: tokens.refresh_token, client_id: client.client_id };
    const answer = await fetch(new URL('/token', server), { method: 'POST', body: new URLSearchParams(form) });
    assert.equal((await answer.json()).error, 'invalid_grant');
  });

  test('another page can neither frame the consent page nor send its form', async (context) => {
    const url = (await sentToSignIn(context, as('ann'))).kept.page;
    const page = await open(url);
    foreignPage = `<iframe src="${url}"></iframe>${await page.locator('form').evaluate((form) => form.outerHTML)}`;
    const blocked = page.waitForEvent('requestfailed');
    await page.goto(`${hostSite}/foreign`);
    assert.equal((await blocked).failure().errorText, 'net::ERR_BLOCKED_BY_RESPONSE');
    const answer = page.waitForResponse('**/consent');
    await page.getByRole('button', { name: 'Allow' }).click();
    assert.equal((await answer).status(), 403);
  });
}
