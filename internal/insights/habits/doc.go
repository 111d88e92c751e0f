// Package habits writes what a model is asked about the prompts of many sessions, and checks its answer.
//
// It touches no file, clock or environment, knows no host, and asks nobody itself.
package habits
