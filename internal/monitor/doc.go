// Package monitor is what the three front doors share. It resolves the session, resumes its
// state, folds the new bytes, saves, and returns results as values. The rules are in detect
// and the files in store; it holds neither, and formats no output.
package monitor
