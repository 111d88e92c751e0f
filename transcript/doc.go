// Package transcript finds the transcripts of Claude Code and Codex, and turns their lines
// and the hosts' hook payloads into host-neutral events. It knows each host's formats,
// tools and error texts. It never judges a session.
package transcript
