module Units {
  newtype Byte = x: int | 0 <= x < 256
  type Even = x: int | x % 2 == 0
  type {:bigint} Wide = int
  type {:record} Prices = map<string, Byte>
}
