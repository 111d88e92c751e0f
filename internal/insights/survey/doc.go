// Package survey reads many transcripts at once for `insights`, and keeps each one's digest so
// that a later run reads only new bytes. It also takes the requests of `--deep` to a model. The rules
// are in package insights.
package survey
