// Package e2e tests the built binary from outside, in throw-away homes. Tests that need
// more than Go skip unless a variable points to it, as .ci/run arranges:
//
//   - SESSION_HEALTH_CORPUS: a folder of real transcripts with MANIFEST.tsv and episodes.tsv
//   - SESSION_HEALTH_LABELLED: a folder of real transcripts with model-labelled trouble and compactions
//   - SESSION_HEALTH_UNSEEN: more of those, from which no rule or prompt was written
//   - SESSION_HEALTH_GITLEAKS: the rules of gitleaks, from which to make up secrets
//   - SESSION_HEALTH_NPM: a node_modules folder with the clients in harness/package.json
//   - SESSION_HEALTH_CLIENTS: "newest" runs the newest Claude Code, and Codex with its default model
//   - SESSION_HEALTH_CHROMIUM: a Chromium to open the report in
//   - SESSION_HEALTH_GORELEASER: a GoReleaser to build the archives with
//   - SESSION_HEALTH_WINE: a Wine to run the Windows build in; x86_64-w64-mingw32-ld must be on PATH
//   - SESSION_HEALTH_DESKTOP: any value, if notify-send, dunst, Xvfb and D-Bus are installed
package e2e
