//go:build !long

package lane

const stoppingSeeds = 24
