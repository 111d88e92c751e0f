// Package monitor brings a session up to date: it resolves the session, resumes its saved state, folds
// the new bytes and saves. The packages under it build on that: answer, briefing and overview for the
// commands and the tools, and watch for the hooks. The rules are in detect and the files in store;
// these packages hold neither, and format no output.
package monitor
