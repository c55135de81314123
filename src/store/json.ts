/** Reads a JSON column. Only this package writes them, under the store's format version, so they are not checked. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the one place where stored text gets its type
export const fromJson = <T>(text: string): T => JSON.parse(text) as T;
