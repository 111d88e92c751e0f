// Package e2e tests the built binary from outside, in throw-away homes. Tests that need
// more than Go skip unless a variable points to it, as .ci/run arranges:
//
//   - SESSION_HEALTH_CORPUS: a folder of real transcripts with MANIFEST.tsv and episodes.tsv
//   - SESSION_HEALTH_NPM: a node_modules folder with the clients in harness/package.json
//   - SESSION_HEALTH_CHROMIUM: a Chromium to open the report in
//   - SESSION_HEALTH_GORELEASER: a GoReleaser to build the archives with
package e2e
