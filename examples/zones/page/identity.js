/** Who is playing. A cookie holds that, since every port of a host shares its cookies and has its own localStorage. */
const YEAR_SECONDS = 365 * 24 * 3600;

export function recall() {
  const saved = new URLSearchParams(document.cookie.match(/(?:^|; )character=([^;]*)/)?.[1]);
  return {
    name: saved.get('name') ?? localStorage.name ?? '',
    secret: saved.get('secret') ?? localStorage.secret ?? crypto.getRandomValues(new Uint32Array(4)).join('-'),
  };
}

export function remember(credentials) {
  document.cookie = `character=${new URLSearchParams(credentials)}; max-age=${YEAR_SECONDS}; path=/; samesite=strict`;
}
