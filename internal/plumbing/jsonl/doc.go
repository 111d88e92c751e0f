// Package jsonl reads a growing file of JSON lines from any offset, on several cores, and walks
// the objects on them. It knows nothing of what they mean.
package jsonl
