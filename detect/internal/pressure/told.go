package pressure

import (
	"strings"
	"time"

	"sessionhealth/detect/internal/ledger"
	"sessionhealth/internal/event"
)

// NoteHost returns the entries that remember what a hook or the status line was told, as far as it is news.
func (g Gauge) NoteHost(in *event.HookInput, now time.Time) []ledger.Mark {
	marks := g.NoteWindow(in.Model, in.Window, now)
	marks = append(marks, g.noteCompactWindow(in, now)...)
	return append(marks, g.noteSize(in.Tokens, now)...)
}

// NoteWindow returns the entry that remembers the window a host gave for a model, if it is news.
func (g Gauge) NoteWindow(model string, tokens int, now time.Time) []ledger.Mark {
	c := g.Context
	if known, found := g.toldWindow(); tokens <= 0 || found && known.Tokens == tokens && c.Peak <= max(tokens, known.Peak) {
		return nil
	}
	name, _, _ := strings.Cut(model, "[")
	return []ledger.Mark{ledger.HostWindow{
		Model: name, Variant: isVariant(model), Tokens: tokens, SeenModel: event.Digest(c.Model), Switches: c.Switches, Peak: c.Peak,
	}.Mark(now)}
}

// noteCompactWindow keeps the window that is known or expected if that fits what the status line
// shows, and otherwise the roundest one that does. Larger contexts narrow it down.
func (g Gauge) noteCompactWindow(in *event.HookInput, now time.Time) []ledger.Mark {
	bounds := in.CompactWindow
	if known, found := g.shownWindow(); bounds.Most == 0 || found && bounds.Holds(known) {
		return nil
	}
	window := roundest(bounds)
	for _, expected := range []int{g.Limits.EarlyWindow, in.Window, g.Context.Announced, g.Limits.CompactWindow} {
		if bounds.Holds(expected) {
			window = expected
		}
	}
	return []ledger.Mark{ledger.CompactWindow{Tokens: window, Circumstances: g.circumstances()}.Mark(now)}
}

func roundest(r event.Range) int {
	middle := (r.Least + r.Most) / 2
	for _, step := range []int{100_000, 50_000, 10_000, 1000} {
		if n := (middle + step/2) / step * step; r.Holds(n) {
			return n
		}
	}
	return middle
}

// circumstances digests what would move the window that the host compacts by.
func (g Gauge) circumstances() uint32 {
	c := g.Context
	return uint32(c.Switches + 31*c.Announced + 961*g.Limits.CompactWindow)
}

// shownWindow returns the window that the status line last showed the host to compact by.
func (g Gauge) shownWindow() (int, bool) {
	shown, found := ledger.Last[ledger.CompactWindow](g.Ledger)
	return shown.Tokens, found && shown.Circumstances == g.circumstances() && g.Context.Before <= shown.Tokens
}

// noteSize remembers that the host counts fewer tokens than the transcript's last reply had. That
// is the only sign of a rewind until the next prompt has been written.
func (g Gauge) noteSize(tokens int, now time.Time) []ledger.Mark {
	c := g.Context
	tokens = min(tokens, c.Tokens)
	if tokens == 0 || tokens == g.Tokens() {
		return nil
	}
	return []ledger.Mark{ledger.HostSize{Epoch: c.Epoch, Reply: c.Reply, Tokens: tokens}.Mark(now)}
}

// Tokens returns the size of the context, or 0 if that is unknown.
func (g Gauge) Tokens() int {
	c := g.Context
	if g.Ledger.BriefGiven(c.Epoch, c.Reply) {
		return 0
	}
	if size, found := ledger.Last[ledger.HostSize](g.Ledger); found && size.Epoch == c.Epoch && size.Reply == c.Reply {
		return min(size.Tokens, c.Tokens)
	}
	return c.Tokens
}

// RewindPending reports whether the host has shown a rewind that the transcript does not have yet.
func (g Gauge) RewindPending() bool {
	tokens := g.Tokens()
	return tokens > 0 && tokens < g.Context.Tokens
}

// BriefIsStale reports whether the agent's last brief was made before a rewind could be seen.
func (g Gauge) BriefIsStale() bool {
	last, found := ledger.Last[ledger.GivenBrief](g.Ledger)
	return g.Context.RewoundUnseen && found && last.Epoch != g.Context.Epoch
}
