// The dummy logins that a client can be given. A scenario names one as `login`.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const year = 365 * 24 * 3600 * 1000;

// Returns the variables for Claude Code. The default is an API key.
export function claudeLogin(login, configDir) {
  if (login !== 'subscription') return { ANTHROPIC_API_KEY: 'dummy-key' };
  const claudeAiOauth = { accessToken: 'dummy-token', refreshToken: 'dummy', expiresAt: Date.now() + year, scopes: ['user:inference', 'user:profile'], subscriptionType: 'max' };
  writeFileSync(join(configDir, '.credentials.json'), JSON.stringify({ claudeAiOauth }), { mode: 0o600 });
  return {};
}

// Returns the flags and variables for Codex. The default is a provider of the person's own, named
// on the command line. 'key' and 'subscription' use the built-in one.
export function codexLogin(login, codexHome, url) {
  if (!login) {
    const provider = `{name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`;
    return { flags: ['-c', 'model_provider="mock"', '-c', `model_providers.mock=${provider}`], variables: { MOCK_KEY: 'dummy-key' } };
  }
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const claims = { exp: Math.floor((Date.now() + year) / 1000), 'https://api.openai.com/auth': { chatgpt_plan_type: 'pro', chatgpt_account_id: 'dummy' } };
  const token = `${part({ alg: 'none' })}.${part(claims)}.dummy`;
  const tokens = { id_token: token, access_token: token, refresh_token: 'dummy', account_id: 'dummy' };
  const auth = login === 'key' ? { OPENAI_API_KEY: 'dummy-key' } : { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() };
  writeFileSync(join(codexHome, 'auth.json'), JSON.stringify(auth), { mode: 0o600 });
  const config = join(codexHome, 'config.toml');
  const rest = existsSync(config) ? readFileSync(config, 'utf8').replace(/^\w+_base_url = .*\n/gm, '') : '';
  writeFileSync(config, `openai_base_url = "${url}/v1"\nchatgpt_base_url = "${url}/backend-api/"\n${rest}`);
  return { flags: [], variables: {} };
}
