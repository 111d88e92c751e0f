package ledger

import (
	"slices"
	"time"
)

// A Mark has one set of fields for every kind, which is released and stored. The types here give
// the fields of one kind their own names, so that only this file knows which stands for which.

// An entry can be read from a mark. It reports false for a mark of another kind.
type entry[E any] interface{ from(*Mark) (E, bool) }

// Last returns the latest entry of a type.
func Last[E entry[E]](l Ledger) (none E, found bool) {
	for i := range slices.Backward(l) {
		if e, ok := none.from(&l[i]); ok {
			return e, true
		}
	}
	return none, false
}

// Has reports whether test is true of some entry of a type.
func Has[E entry[E]](l Ledger, test func(E) bool) bool {
	return l.Any(func(m *Mark) bool {
		e, ok := (*new(E)).from(m)
		return ok && test(e)
	})
}

// HostWindow is the window that a host gave for a model.
type HostWindow struct {
	Model   string
	Variant bool
	Tokens  int
	// SeenModel digests the transcript's model at the time, and Switches and Peak are the context's.
	SeenModel      uint32
	Switches, Peak int
}

// Mark returns the stored form.
func (e HostWindow) Mark(now time.Time) Mark {
	return Mark{Kind: window, Time: now, Name: e.Model, Strong: e.Variant, Window: e.Tokens, Digest: e.SeenModel, Count: e.Switches, Tokens: e.Peak}
}

func (HostWindow) from(m *Mark) (HostWindow, bool) {
	return HostWindow{m.Name, m.Strong, m.Window, m.Digest, m.Count, m.Tokens}, m.Kind == window
}

// CompactWindow is the window that the status line showed the host to compact by.
type CompactWindow struct {
	Tokens int
	// Circumstances digests what would move it.
	Circumstances uint32
}

// Mark returns the stored form.
func (e CompactWindow) Mark(now time.Time) Mark {
	return Mark{Kind: compactWindow, Time: now, Window: e.Tokens, Digest: e.Circumstances}
}

func (CompactWindow) from(m *Mark) (CompactWindow, bool) {
	return CompactWindow{m.Window, m.Digest}, m.Kind == compactWindow
}

// HostSize is the host's count of the context after a reply.
type HostSize struct {
	Epoch, Reply uint32
	Tokens       int
}

// Mark returns the stored form.
func (e HostSize) Mark(now time.Time) Mark {
	return Mark{Kind: size, Time: now, Epoch: e.Epoch, Digest: e.Reply, Tokens: e.Tokens}
}

func (HostSize) from(m *Mark) (HostSize, bool) {
	return HostSize{m.Epoch, m.Digest, m.Tokens}, m.Kind == size
}

// GivenBrief is a brief that the agent was given after a reply.
type GivenBrief struct {
	Epoch, Reply uint32
	Chars        int
}

// Mark returns the stored form.
func (e GivenBrief) Mark(now time.Time) Mark {
	return Mark{Kind: Brief, Time: now, Epoch: e.Epoch, Digest: e.Reply, Chars: e.Chars}
}

func (GivenBrief) from(m *Mark) (GivenBrief, bool) {
	return GivenBrief{m.Epoch, m.Digest, m.Chars}, m.Kind == Brief
}

// The alerts about money that keep figures of their own.
const (
	UsageLimit    = "usage-limit"
	Budget        = "budget"
	CostlyContext = "costly-context"
)

// ToldLimit is an alert about one usage limit.
type ToldLimit struct {
	Minutes int
	Bucket  uint32
	// Resets is in Unix minutes.
	Resets int
}

// Mark returns the part of the alert's mark that holds the figures.
func (e ToldLimit) Mark() Mark { return Mark{Window: e.Minutes, Digest: e.Bucket, Count: e.Resets} }

func (ToldLimit) from(m *Mark) (ToldLimit, bool) {
	return ToldLimit{m.Window, m.Digest, m.Count}, m.Kind == Alert && m.Name == UsageLimit
}

// ToldBudget is an alert about one step of a budget, whose amount Budget digests.
type ToldBudget struct {
	Budget uint32
	Step   int
}

// Mark returns the part of the alert's mark that holds the figures.
func (e ToldBudget) Mark() Mark { return Mark{Digest: e.Budget, Count: e.Step} }

func (ToldBudget) from(m *Mark) (ToldBudget, bool) {
	return ToldBudget{m.Digest, m.Count}, m.Kind == Alert && m.Name == Budget
}

// ToldReread is an alert about what re-reading the context had cost by then.
type ToldReread struct {
	Epoch         uint32
	Tokens, Cents int
}

// Mark returns the part of the alert's mark that holds the figures.
func (e ToldReread) Mark() Mark { return Mark{Epoch: e.Epoch, Tokens: e.Tokens, Count: e.Cents} }

func (ToldReread) from(m *Mark) (ToldReread, bool) {
	return ToldReread{m.Epoch, m.Tokens, m.Count}, m.Kind == Alert && m.Name == CostlyContext
}
