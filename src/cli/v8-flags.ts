/** For every process that harvests: the command line, and a schedule's job. */
export const V8_FLAGS = [
  // V8 takes parsed pages for long-lived and lets dead ones pile up in its old space, which doubles a harvest's memory.
  '--no-allocation-site-pretenuring',
  // With memory to spare it would also let the heap grow to four times what is in use before it collects.
  '--heap-growing-percent=50',
  // A harvest has many warm functions and no hot loop, so compiling long chains of them into one costs more than it wins.
  '--max-inlined-bytecode-size-cumulative=300',
];
