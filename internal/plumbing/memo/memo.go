// Package memo remembers what a pure function made of the texts that it was given lately. A
// transcript names the same few files, tools and models thousands of times.
package memo

import (
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

const (
	slots = 512
	// longestKey bounds a table's memory. It is enough for most commands, each of which several rules ask about.
	longestKey = 4 << 10
)

// Table serves one function, on any number of goroutines. The zero value is empty, so it costs a
// hook nothing at start-up.
type Table[V any] struct {
	entries [slots]atomic.Pointer[entry[V]]
}

type entry[V any] struct {
	key   string
	value V
}

// Get returns compute(key), which the caller must not change.
func (t *Table[V]) Get(key string, compute func(key string) V) V {
	if len(key) > longestKey {
		return compute(key)
	}
	slot := &t.entries[xxhash.Sum64String(key)%slots]
	e := slot.Load()
	if e == nil || e.key != key {
		key = strings.Clone(key) // it may be part of a large block of a file
		e = &entry[V]{key, compute(key)}
		slot.Store(e)
	}
	return e.value
}
