// The parts of a simulated search form. Each has its `inputs`, and says what a query's values do:
// `test` gives a predicate, nothing where the query leaves it open, or REFUSED; `order` and `pageSize` arrange.

export const REFUSED = 'refused';

/** A test that applies although nothing was chosen. */
const byDefault = (test) => Object.assign((record) => test(record), { byDefault: true });

const input = (name, more) => ({ name, label: name, kind: 'text', initial: '', options: [], required: false, ...more });
const optionsOf = (labels, blank) => [
  ...(blank ? [blank] : []),
  ...labels.map((label, i) => ({ value: `v${i + 1}`, label })),
];
const labelOf = (options, value) => options.find((option) => option.value === value)?.label;
const valuesIn = (records, field) => [...new Set([].concat(...records.map((record) => record[field])))].sort();

/** A list on a field. `blank` is its open option, or null; `unlisted` is how many values it fails to offer. */
export const list = (field, more) => (records) => {
  const { required = false, blank = { value: '', label: 'Any' }, unlisted = 0, preset = false } = more ?? {};
  const options = optionsOf(valuesIn(records, field).slice(unlisted), blank);
  const initial = (preset ? options.at(-1) : options[0])?.value ?? '';
  return {
    inputs: [input(field, { kind: 'list', options, initial })],
    test({ [field]: value = initial }) {
      if (value === blank?.value) return required ? REFUSED : undefined;
      const label = labelOf(options, value);
      return field === 'tags' ? ({ tags }) => tags.includes(label) : (record) => record[field] === label;
    },
  };
};

/** A list whose options follow the list on `parent`. */
export const dependent = (field, parent, more) => (records) => {
  const parents = optionsOf(valuesIn(records, parent));
  const own = list(field, more)(records);
  const all = own.inputs[0].options;
  return {
    ...own,
    inputs: [{ ...own.inputs[0], options: all.slice(0, 1), dependsOn: parent }],
    options(query) {
      const within = records.filter((record) => record[parent] === labelOf(parents, query[parent]));
      return all.filter(({ label }, i) => i === 0 || within.some((record) => record[field] === label));
    },
  };
};

/** A checkbox: `ticked` and `unticked` say which records each state shows. */
export const checkbox = (name, more) => () => {
  const { initial = '', ticked, unticked } = more;
  const options = ['', 'on'].map((value) => ({ value, label: value }));
  return {
    inputs: [input(name, { kind: 'checkbox', options, initial })],
    test: ({ [name]: value = initial }) => (value ? ticked : unticked && byDefault(unticked)),
  };
};

/** A list without "any" that stands at one of several `periods`, each the days before `today`. */
export const period = (today, periods, preset) => () => {
  const options = optionsOf(periods.map((_, i) => ['Hét', 'Hónap', 'Év', 'Mind'][i]));
  const initial = options[preset].value;
  return {
    inputs: [input('posted', { kind: 'list', options, initial })],
    test: ({ posted = initial }) => byDefault(({ day }) => today - day < periods[Number(posted.slice(1)) - 1]),
  };
};

/** The tabs Open and Closed. The untouched page shows the open records, or `all`. */
export const tabs = (all) => () => ({
  inputs: [input('tab', { kind: 'list', options: optionsOf(['Open', 'Closed']) })],
  test: ({ tab }) => (tab || !all ? byDefault(({ archived }) => archived === (tab === 'v2')) : undefined),
});

export const decoy = (name, labels) => () => ({
  inputs: [input(name, { kind: 'list', options: optionsOf(labels), initial: 'v1' })],
});

export const sorter = (name, labels) => () => ({
  inputs: [input(name, { kind: 'list', options: optionsOf(labels), initial: 'v1' })],
  order: ({ [name]: value }) => ({ v2: (a, b) => a.price - b.price, v3: (a, b) => b.price - a.price })[value],
});

export const sizer = (name, sizes) => () => {
  const options = optionsOf(sizes.map(String));
  return {
    inputs: [input(name, { kind: 'list', options, initial: 'v1' })],
    pageSize: ({ [name]: value = 'v1' }) => Number(labelOf(options, value)),
  };
};

const SHAPES = new Map();

function shapeOf(format) {
  if (format === '0') return /^\d+$/;
  if (!format.includes('y')) return new RegExp(`^\\d+(?:[${format[1]}]\\d\\d?)?$`);
  const pattern = format.replaceAll('.', '\\.').replace(/(\w)\1+/g, (run) => `(?<${run[0]}>\\d{${run.length}})`);
  return new RegExp(`^${pattern}$`);
}

function parse(format, text) {
  if (!SHAPES.has(format)) SHAPES.set(format, shapeOf(format));
  const match = SHAPES.get(format).exec(text);
  if (!match) return Number.NaN;
  const { y, m, d } = match.groups ?? {};
  return y ? Date.parse(`${y}-${m}-${d}T00:00Z`) / 864e5 : Number(text.replace(',', '.'));
}

/** A pair of bounds on `price` or `day`. `open` names the ends that leave out their bound. Blank, it means `since` that day. */
export const range = (field, format, more) => () => {
  const { required = false, open = [], maxWidth = Infinity, kind = 'text', placeholder, since } = more ?? {};
  const names = [`${field} from`, `${field} to`];
  return {
    inputs: names.map((name) => input(name, { kind, placeholder })),
    test(query) {
      const texts = names.map((name) => query[name] ?? '');
      if (texts.every((text) => text === '')) return required ? REFUSED : since && byDefault(({ day }) => day > since);
      const [low, high] = texts.map((text) => parse(format, text));
      if (!(high - low < maxWidth)) return REFUSED;
      const [above, below] = [open.includes('from'), open.includes('to')];
      return ({ [field]: value }) =>
        value !== null && (above ? value > low : value >= low) && (below ? value < high : value <= high);
    },
  };
};

/** An input that takes one exact day. */
export const exactDay = () => () => ({
  inputs: [input('day', { kind: 'date' })],
  test: ({ day }) => (day ? (record) => record.day === parse('yyyy-mm-dd', day) : undefined),
});

const box = (name, matches, more) => () => ({
  inputs: [input(name)],
  test(query) {
    const { required = false, minLength = 1, wildcard } = more ?? {};
    const text = (query[name] ?? '').trim().toLowerCase();
    if (text === wildcard) return () => true;
    if (text === '') return required ? REFUSED : undefined;
    return text.length < minLength ? REFUSED : (record) => matches(record, text);
  },
});

export const prefix = (more) =>
  box(
    'name',
    ({ title }, text) => (more?.fold ?? String)(title.toLowerCase()).startsWith((more?.fold ?? String)(text)),
    more,
  );
export const words = (more) =>
  box('q', ({ text }, word) => text.includes(word) && text.split(' ').includes(word), more);
