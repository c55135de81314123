// A small register, and the parts from which tests build many different front ends for it.
export const HABITATS = ['Coast', 'Forest', 'Marsh'];
const KINDS = ['tern', 'finch', 'heron', 'owl', 'plover', 'wren', 'swift'];
const LOOKS = ['Grey', 'Spotted', 'Little', 'Crested', 'Pale', 'Dusky', 'Banded', 'Golden', 'Sooty'];
export const PAGE_SIZE = 10;

export const BIRDS = Array.from({ length: 63 }, (_, i) => ({
  ring: `R${4100 + i * 7}`,
  name: `${LOOKS[i % 9]} ${KINDS[i % 7]}`,
  habitat: HABITATS[(i * i + (i >> 2)) % 3],
  seen: `2021-${String(1 + (i % 12)).padStart(2, '0')}-${10 + (i % 17)}`,
}));
export type Bird = (typeof BIRDS)[number];

export interface Filters {
  q?: string | null;
  habitat?: string | null;
  since?: string | null;
}

export const matching = ({ q, habitat, since }: Filters) =>
  BIRDS.filter(
    (bird) =>
      bird.name.toLowerCase().includes(q?.toLowerCase() ?? '') &&
      (!habitat || bird.habitat === habitat) &&
      bird.seen >= (since ?? ''),
  );

export const filtersIn = (params: URLSearchParams): Filters => Object.fromEntries(params);

export function pageOf(filters: Filters, wanted: string | number | null) {
  const all = matching(filters);
  const number = Number(wanted) || 1;
  const birds = all.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  return { birds, number, total: all.length, more: number * PAGE_SIZE < all.length };
}

/** Also sent to pages as source text. */
export const card = (bird: Bird) =>
  `<article class="bird"><h3><a href="/bird/${bird.ring}">${bird.name}</a></h3><p class="habitat">${bird.habitat}</p><time>${bird.seen}</time></article>`;

export const cards = (birds: Bird[]) =>
  `<section id="birds">${birds.map(card).join('') || '<p>No results found.</p>'}</section>`;

export const habitatList = (attributes = '') =>
  `<label>Habitat <select name="habitat" ${attributes}><option value="">Any</option>${HABITATS.map((name) => `<option>${name}</option>`).join('')}</select></label>`;

export const CONTROLS = `<label>Species <input name="q"></label>${habitatList()}`;

export const layout = (main: string) => `<!doctype html><html lang="en"><title>Ringing register</title>
  <nav><a href="/about">About</a> <a href="/news">News</a> <a href="/join">Join us</a></nav><main>${main}</main>
  <footer><form method="post" action="/subscribe"><input type="email" name="email"><button>Subscribe</button></form></footer>`;
