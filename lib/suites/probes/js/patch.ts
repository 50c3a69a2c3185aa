type Method = (this: never, ...args: never[]) => unknown;

/** Replaces a method by one that is given the original call to make. */
export function around<Self extends object, Name extends keyof Self>(
  target: Self,
  name: Name,
  wrapper: Self[Name] extends (...args: infer Args) => infer Result
    ? (self: Self, call: () => Result, ...args: Args) => Result
    : never,
): void {
  const original = target[name] as Method;
  target[name] = function (this: Self, ...args: unknown[]) {
    return wrapper(this, () => Reflect.apply(original, this, args), ...args);
  } as Self[Name];
}

/**
 * Gets hold of an instance of a class that is not exported, when its constructor assigns `name`.
 * The trap sits on one of its prototypes, and goes as soon as `onInstance` returns true.
 */
export function trapAssignment(prototype: object, name: string, onInstance: (self: object) => boolean): void {
  Object.defineProperty(prototype, name, {
    configurable: true,
    set(this: object, value: unknown) {
      Reflect.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      if (onInstance(this)) Reflect.deleteProperty(prototype, name);
    },
  });
}

export const hasMethods = (target: unknown, ...names: string[]): boolean =>
  names.every((name) => typeof (Object(target) as Record<string, unknown>)[name] === 'function');

export const unsupported = (runner: string): { type: 'unsupported'; message: string } => ({
  type: 'unsupported',
  message: `This version or set-up of ${runner} cannot be observed. Set the suite's runner to junit (with report) or tap.`,
});
