// Package rt is the one package through which Dafny's generated Go reaches its runtime. It
// stands in for both of Dafny's runtime packages, under the names that Dafny's compiler emits.
//
// It gives the answers that Dafny's own runtime gives, with these differences:
//
//   - Integers stay in an int64 until they overflow, and sequences are flat.
//   - An index out of range, an absent key or a conversion that would truncate panics.
//   - Sets and maps keep JavaScript's insertion order.
//   - Operations feed the probes: they charge fuel before they allocate or scan, log the model's
//     comparisons, and trace its arithmetic.
//
// Nothing here is safe for use by two goroutines.
package rt
