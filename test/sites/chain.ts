import { createHash } from 'node:crypto';

/** A site of `size` pages, each linking to the next two. Its first page also links to `links`. */
export function chainPage(name: string, size: number, path: string, links: readonly string[] = []): string | undefined {
  const number = path === '/' ? 0 : Number(/^\/note\/(\d+)$/.exec(path)?.[1] ?? size);
  if (number >= size) return undefined;
  const onward = [number + 1, number + 2].filter((next) => next < size).map((next) => `/note/${next}`);
  const words = Array.from({ length: 40 }, (_, i) => wordFor(`${name} ${number} ${i}`)).join(' ');
  const anchors = [...onward, ...(number === 0 ? links : [])].map((href) => `<a href="${href}">Read on</a>`);
  return `<!doctype html><title>${name} ${number}</title><main><h1>${name} ${number}</h1><p>${words}</p>${anchors.join(' ')}</main>`;
}

const wordFor = (seed: string) =>
  createHash('md5')
    .update(seed)
    .digest('base64')
    .replace(/[^a-z]/g, '');
