package detect

import (
	"strconv"
	"strings"
)

const (
	standardWindow = 200_000
	largeWindow    = 1_000_000
	largeSuffix    = "[1m]"

	// Claude Code keeps outputReserve of the window for the reply. It compacts when
	// compactMargin is left, and refuses prompts when refusalMargin is.
	outputReserve = 20_000
	compactMargin = 33_000
	refusalMargin = 23_000
)

// Where the size of a window came from.
const (
	sourceConfig   = "config"
	sourceHost     = "host"
	sourceModel    = "model"
	sourceDefault  = "default"
	sourceObserved = "observed"
)

type window struct {
	tokens int
	source string
	// usable is the window, or the host's auto-compact window if that is lower.
	usable int
	// compactAt is where the host compacts by itself, or else refuses.
	compactAt int
}

func (s Session) window() window {
	c, host := &s.State.Context, &s.Settings.Host
	w := window{tokens: standardWindow, source: sourceDefault}
	told, isTold := s.Ledger.window(c.Model)
	switch {
	case s.Settings.AdvertisedTokens > 0:
		w.tokens, w.source = s.Settings.AdvertisedTokens, sourceConfig
	case c.Window > 0:
		w.tokens, w.source = c.Window, sourceHost
	case isTold:
		w.tokens, w.source = told, sourceHost
	case host.Disable1M:
		w.source = sourceModel
	case s.askedForLarge():
		w.tokens, w.source = largeWindow, sourceModel
	case modelWindow(c.Model) > 0:
		w.tokens, w.source = modelWindow(c.Model), sourceModel
	}
	if w.source != sourceConfig && c.Peak > w.tokens && w.tokens < largeWindow {
		w.tokens, w.source = largeWindow, sourceObserved
	}

	w.usable = w.tokens
	if c.CompactAt > 0 { // the transcript's own host said so, and Claude Code's settings do not apply
		w.compactAt = int(int64(c.CompactAt) * int64(w.tokens) / int64(c.Window))
		return w
	}
	if host.NoAutoCompact {
		w.compactAt = max(w.tokens-refusalMargin, 0)
		return w
	}
	for _, lowered := range []int{host.AutoCompactWindow, host.ModelWindows[c.Model], host.ModelWindows[c.Requested]} {
		if lowered > 0 {
			w.usable = min(w.tokens, lowered)
		}
	}
	w.compactAt = max(w.usable-compactMargin, 0)
	if host.CompactPercent > 0 {
		w.compactAt = min(w.compactAt, max(w.usable-outputReserve, 0)/100*host.CompactPercent)
	}
	return w
}

// askedForLarge reports whether the model was asked for with [1m]. Older clients do not
// record that, so the host's own setting stands in if it names this model.
func (s Session) askedForLarge() bool {
	c := &s.State.Context
	if c.Requested != "" || strings.HasSuffix(c.Model, largeSuffix) {
		return strings.HasSuffix(strings.ToLower(c.Model+c.Requested), largeSuffix)
	}
	name, large := strings.CutSuffix(strings.ToLower(s.Settings.Host.Model), largeSuffix)
	return large && strings.Contains(c.Model, name)
}

// modelWindow goes by a Claude model's generation, so that a newer model needs no release:
// from 4.7 on, the window is large. It returns 0 for an id that says nothing.
func modelWindow(id string) int {
	_, name, isClaude := strings.Cut(strings.ToLower(id), "claude-")
	var version []int
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-.@:", r) }) {
		if n, err := strconv.Atoi(part); err == nil && len(part) <= 2 { // longer is a date
			version = append(version, n)
		} else if len(version) > 0 {
			break
		}
	}
	switch {
	case !isClaude || len(version) == 0:
		return 0
	case version[0] > 4, version[0] == 4 && len(version) > 1 && version[1] >= 7:
		return largeWindow
	}
	return standardWindow
}
