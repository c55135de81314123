/** Runs in the report, from its source text: it can use nothing outside itself. */
export function makeSamplesSearchable(): void {
  const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  for (const box of document.querySelectorAll<HTMLInputElement>('.sample input')) {
    const sample = box.closest('.sample');
    const output = sample?.querySelector('output');
    if (!sample || !output) continue;
    const rows = Array.from(sample.querySelectorAll<HTMLTableRowElement>('tbody tr'), (row) => ({
      row,
      text: fold(Array.from(row.cells, (cell) => cell.textContent).join(' ')),
    }));
    box.parentElement?.removeAttribute('hidden');
    box.addEventListener('input', () => {
      const words = fold(box.value).split(/\s+/).filter(Boolean);
      for (const { row, text } of rows) row.hidden = !words.every((word) => text.includes(word));
      output.value = words.length > 0 ? `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}` : '';
    });
  }
}
