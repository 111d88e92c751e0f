// Package logline writes and reads the lines of the log, and reads those of the catalyst hooks. It
// touches no file.
package logline
