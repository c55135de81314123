import type { BoundInput } from '../recipe.js';
import type { BindingKind } from './kind.js';

/** Two dates, or two patterns for one, and what stands between them. */
const PERIOD =
  /^([\p{L}\d]{1,4}([./-])[\p{L}\d]{1,2}\2[\p{L}\d]{1,4})(\D{1,10}?)([\p{L}\d]{1,4}\2[\p{L}\d]{1,2}\2[\p{L}\d]{1,4})$/u;
const ENDS = ['from', 'to'];

/** One box that holds both ends of a period, as range pickers write it. It becomes two inputs. */
export const rangeBox: BindingKind = {
  find: (inputs) =>
    inputs.flatMap((box): BoundInput | BoundInput[] => {
      const held = PERIOD.exec(box.initial);
      const [, , , separator, example] = held ?? PERIOD.exec(box.placeholder ?? '') ?? [];
      if (box.kind !== 'text' || box.binding || !separator) return box;
      return ENDS.map((end, i) => ({
        name: `${box.name} (${end})`,
        label: `${box.label} ${end}`,
        kind: 'text',
        initial: held?.[i === 0 ? 1 : 4] ?? '',
        options: [],
        required: box.required,
        placeholder: example,
        binding: { kind: 'range-box', parts: [box], format: separator },
      }));
    }),

  write({ binding: { parts: [box] = [], format = '' } }, query, { controls }) {
    if (box) controls[box.name] = ENDS.flatMap((end) => query[`${box.name} (${end})`] || []).join(format);
  },
};
