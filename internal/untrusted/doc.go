// Package untrusted makes text from a transcript, a log or an agent safe to show and to
// store: free of control characters, with secrets masked, and as a rule short and on one line.
// It reads no file, and knows nothing of hosts or events.
package untrusted
