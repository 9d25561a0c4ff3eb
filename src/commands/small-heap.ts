/** V8 lets its heap grow to several times what is live, which over a long stream doubles the peak. This lasts for the process. */
export function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const flag of ['--heap-growing-percent=5', '--optimize-for-size', '--semi-space-growth-factor=1'])
    setFlagsFromString(flag);
  // Node 24 collects no young garbage while it marks the old, and piles up 70 MB of it. Later V8s lack the flag.
  if (process.versions.v8.startsWith('13.')) setFlagsFromString('--no-separate-gc-phases');
}
