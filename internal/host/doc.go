// Package host says what session-health needs from a coding agent's client, and has what the
// hosts' packages share. Each host is one folder below it, and one line in package all. What
// only some hosts can do is an optional interface. It holds no rule.
package host
