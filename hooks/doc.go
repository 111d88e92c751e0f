// Package hooks answers the hook events of Claude Code and Codex. It owns their input and
// output, and holds no rule. Whatever goes wrong, it prints nothing harmful and returns in
// time, because a host reads a failing hook as an order to block.
package hooks
