/** Neither database keeps NUL in text, and libsql aborts the whole process on a boolean. */
export function storable(parameter: unknown): unknown {
  if (typeof parameter === 'string') return parameter.includes('\0') ? parameter.replaceAll('\0', '\uFFFD') : parameter;
  return typeof parameter === 'boolean' ? Number(parameter) : (parameter ?? null);
}
