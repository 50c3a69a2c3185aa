/** Groups items in their order, so that no group of several weighs more than `limit`. */
export function batches<T>(items: T[], weigh: (item: T) => number, limit: number): T[][] {
  const groups: T[][] = [];
  let room = -1;
  for (const item of items) {
    const weight = weigh(item);
    if (weight > room) {
      groups.push([]);
      room = limit;
    }
    groups.at(-1)?.push(item);
    room -= weight;
  }
  return groups;
}
