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
