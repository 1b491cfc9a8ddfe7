// The official client, and what a host keeps between the steps of a sign-in.
import { Client } from '@modelcontextprotocol/client';

/** `signIn` takes the page that the client would open, and gives the parameters that reach `callback`. */
export function newHost(Transport, url, mode, callback, signIn) {
  const kept = {};
  const authProvider = {
    redirectUrl: callback,
    clientMetadata: {
      client_name: 'Example desk',
      redirect_uris: [callback],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (page) => void (kept.page = page),
  };
  let transport;
  return {
    kept,
    finishAuth: async () => transport.finishAuth(await signIn(kept.page)),
    async connect(context) {
      const client = new Client({ name: 'oauth-flow', version: '1' }, { versionNegotiation: { mode } });
      context.after(() => client.close());
      transport = new Transport(url, { authProvider });
      await client.connect(transport);
      return client;
    },
  };
}
