export class Meter {
  level: number;
  constructor(level: number) {
    this.level = level;
  }
  drain(amount: number): boolean {
    if (this.level < amount) return false;
    this.level -= amount;
    return true;
  }
}

export function clear(readings: number[]): void {
  for (let i = 0; i < readings.length; i++) readings[i] = 0;
}

export function highest(readings: number[]): number {
  let most = 0;
  for (const reading of readings) most = Math.max(most, reading);
  return most;
}

export function halved(n: number): number {
  return Math.trunc(n / 2);
}

export const areHigh = (readings: number[]): boolean => readings.every((reading) => reading < 0 || reading > 3);
export const areCountsHigh = (readings: number[]): boolean => areHigh(readings);

type Setting = undefined | number | string;
export const isGiven = (setting: Setting): boolean => setting !== undefined;
export const passedOn = (setting: Setting): Setting => setting;

export const isListed = (times: Date[], time: number): boolean => times.some((listed) => listed.getTime() === time);

export const blank = (): { valueOf?: number } => ({ valueOf: undefined });

export function anyOf(readings: Set<number>): number {
  for (const reading of readings) return reading;
  return 0;
}

export function isSteady(readings: Set<number>): boolean {
  const reading = anyOf(readings);
  return reading === reading;
}
