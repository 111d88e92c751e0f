// Package checkpoint holds the rules of checkpoints: what a request may add, what merges with
// what, which saved entries still stand, and how long a checkpoint is offered. It touches no file.
package checkpoint
