import { expect, test } from 'vitest';
import { createPlanner } from '../../src/discovery/planner.js';
import { drive, generator, settings } from './simulation.mjs';

const RADIANS = Math.PI / 180;
const onSphere = (a, b) =>
  Math.acos(
    Math.min(
      1,
      Math.sin(a.lat * RADIANS) * Math.sin(b.lat * RADIANS) +
        Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * Math.cos((a.lng - b.lng) * RADIANS),
    ),
  ) / RADIANS;
const onMap = (a, b) => Math.hypot(a.lat - b.lat, (a.lng - b.lng) * Math.cos(((a.lat + b.lat) / 2) * RADIANS));
const inDegrees = (a, b) => Math.hypot(a.lat - b.lat, a.lng - b.lng);

const random = generator(3);
const near = ({ lat, lng }, span) => ({ lat: lat + (random() - 0.5) * span, lng: lng + (random() - 0.5) * span });
const towns = Array.from({ length: 30 }, () => near({ lat: 52, lng: 10 }, 5));
const stores = Array.from({ length: 150 }, () => near(towns[Math.floor(random() * 30)], 0.4));

function locate(points, distance, radius = Infinity) {
  const records = points.map((fields, i) => ({ id: String(i), url: null, fields }));
  const input = {
    name: 'near',
    label: 'Near',
    kind: 'place',
    initial: '52,10',
    options: [],
    required: false,
    coordinates: ['lat', 'lng'],
  } as const;
  const planner = createPlanner({ inputs: [input], language: 'en', text: '' }, settings());
  const open = ({ query }) => {
    const [lat, lng] = (query.near ?? input.initial).split(',').map(Number);
    const ranked = records
      .map((record) => ({ record, far: distance(record.fields, { lat, lng }) }))
      .sort((a, b) => a.far - b.far);
    const nearest = ranked.filter(({ far }) => far <= radius).slice(0, 10);
    return () => ({ kind: 'page', number: 1, records: nearest.map(({ record }) => record), more: false });
  };
  const { found, requests } = drive(planner, { open });
  return { missing: points.length - found.size, requests, ...planner.summary() };
}

test.each([onSphere, onMap, inDegrees])('covers the globe, however distance is measured (%#)', (distance) => {
  const result = locate([...stores, { lat: -33.9, lng: 151.2 }, { lat: 21.3, lng: -157.9 }], distance);
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThan(280);
});

test('within a radius, covers the surroundings of the records and says nothing of the rest', () => {
  const result = locate(stores, onSphere, 0.8);
  expect(result).toMatchObject({
    missing: 0,
    coverage: { verdict: 'unknown' },
    gaps: [{ reason: expect.stringContaining('radius') }],
  });
  expect(result.requests).toBeLessThan(500);
});

test('names a point with more records than an answer shows', () => {
  const result = locate([...stores.slice(0, 20), ...Array(12).fill({ lat: 50, lng: 9 })], onSphere);
  expect(result).toMatchObject({ missing: 2, gaps: [{ reason: expect.stringContaining('one point') }] });
});
