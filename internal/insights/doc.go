// Package insights compares the digests of many sessions, and says what keeps going wrong in them
// and what to change. Each kind of suggestion is one function in the list rules.
//
// The package touches no file, clock or environment, and knows no host.
package insights
