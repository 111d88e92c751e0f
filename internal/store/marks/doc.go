// Package marks writes and reads the lines of a ledger. It touches no file.
package marks
