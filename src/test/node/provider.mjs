// A real OpenID provider on loopback, and a browser's walk through its login and consent pages.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import Provider from 'oidc-provider';

export const CALLBACK = 'http://127.0.0.1/callback';

export async function startProvider(issuer) {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const grants = [];
  let nextClaims = {};
  const provider = new Provider(issuer, {
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: [randomUUID()] },
    scopes: ['openid', 'offline_access', 'ch:read', 'ch:write'],
    ttl: { AccessToken: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    pkce: { required: () => true },
    findAccount: (context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (context, audience) => ({ audience, scope: 'ch:read ch:write', accessTokenFormat: 'jwt' }),
      },
    },
    // A client registers with the scope of the first challenge, and could otherwise never ask for the write scope.
    extraClientMetadata: {
      properties: ['scope'],
      validator: (context, key, value, client) => void (client.scope = 'ch:read ch:write offline_access'),
    },
    formats: {
      customizers: {
        jwt(context, token, jwt) {
          Object.assign(jwt.payload, nextClaims);
          nextClaims = {};
        },
      },
    },
  });
  provider.on('grant.success', (context) => grants.push(context.oidc.params.grant_type));
  const server = provider.listen(new URL(issuer).port, '127.0.0.1');
  await once(server, 'listening');
  return {
    /** The grant types that were used since the last call. */
    takeGrants: () => grants.splice(0),
    spoilNextToken: (claims) => (nextClaims = claims),
    close: () => server.close().closeAllConnections(),
  };
}

/** Returns the parameters with which the provider sends the user back. */
export async function signIn(authorizationUrl) {
  const cookies = new Map();
  let url = authorizationUrl;
  let form;
  while (!url.href.startsWith(CALLBACK)) {
    const response = await fetch(url, {
      method: form ? 'POST' : 'GET',
      body: form,
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    }
    const page = await response.text();
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (!prompt && !response.headers.has('location')) {
      throw new Error(`The provider answered ${response.status}: ${page}`);
    }
    form = prompt && new URLSearchParams({ prompt, login: 'ann', password: 'any' });
    url = prompt ? url : new URL(response.headers.get('location'), url);
  }
  return url.searchParams;
}
