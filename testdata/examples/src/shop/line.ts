export interface Line {
  sku: string;
  quantity: number;
}
