// Package overview sums sessions up in a line each, for the list of sessions and the status line.
package overview
