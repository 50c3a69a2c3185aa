import parseDuration from 'parse-duration';

/** Milliseconds in `90s`, `1h30m` or a bare number of seconds; null if it is no duration. */
export function durationMs(value: string | number): number | null {
  const text = String(value).trim();
  const milliseconds = /^[\d.]+$/.test(text)
    ? Number(text) * 1000
    : /^\d/.test(text)
      ? parseDuration(text)
      : null;
  return milliseconds === null || Number.isNaN(milliseconds) ? null : Math.round(milliseconds);
}
