// Package watch is what a hook does with a session: it locks the ledger, runs the policy, and records
// what it raises before that is shown. It knows no host's wire format, and never opens the search index.
package watch
