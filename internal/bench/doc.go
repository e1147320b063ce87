// Package bench times what users wait for, with the built binary. Each
// benchmark runs its baseline beside it and reports the ratio of the two, which
// says more than either figure on a machine that has other work.
//
// The package holds only benchmarks. CPU and memory come from Linux's /proc.
package bench
