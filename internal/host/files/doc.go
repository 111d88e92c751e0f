// Package files is what a host needs to install itself: the Setup interface, and tools to
// edit its files, name our program in them and read back what is registered. An edit changes
// only our own entries, and nothing is written unless every file parses.
//
// It names no host. The hosts' packages import it, so it may not import monitor, detect, store
// or transcript.
package files
