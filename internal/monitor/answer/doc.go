// Package answer works out what the commands and the tools say about one session, as values. A
// result's Shrink drops its least useful part when it is too long for the agent, and reports whether
// there was anything left to drop.
package answer
