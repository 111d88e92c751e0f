// Package digest boils one transcript down to what matters across sessions: what each turn cost,
// what was loaded and used, and notes of the things that may be a habit.
//
// A digest holds no tool output, and every text in it is masked. The package touches no file,
// clock or environment, and knows no host.
package digest
