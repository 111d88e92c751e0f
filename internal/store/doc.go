// Package store owns everything that session-health keeps on disk: the cache, the ledger,
// the log, notes, checkpoints, the history and the record of hook runs. Writers run in
// parallel and get killed, so each holds a lock, and either appends whole records or
// replaces a file by rename. It never judges anything. docs/storage.md gives the formats.
package store
