// Package install registers session-health with a host, removes it again, and checks the
// result for `doctor`. It changes only its own entries in a host's files, and changes
// nothing unless every file that it needs parses.
package install
