package pressure

import (
	"strings"

	"sessionhealth/config"
	"sessionhealth/detect/internal/ledger"
	"sessionhealth/internal/event"
)

// Where the size of a window came from.
const (
	SourceConfig   = "config"
	SourceHost     = "host"
	SourceModel    = "model"
	SourceDefault  = "default"
	SourceObserved = "observed"
)

// Gauge measures one session's context.
type Gauge struct {
	Context  *Context
	Limits   event.Limits
	Settings *config.Settings
	Ledger   ledger.Ledger
	// Precedents are where other sessions compacted.
	Precedents []Precedent
}

// Window is how much context there is room for.
type Window struct {
	Tokens int
	Source string
	Point
}

// Window works the window out from the best source that there is.
func (g Gauge) Window() Window {
	w := g.size()
	w.Point = g.point(w)
	return w
}

func (g Gauge) size() Window {
	c, limits := g.Context, &g.Limits
	w := Window{Tokens: limits.Standard, Source: SourceDefault}
	told, isTold := g.toldWindow()
	outgrown := false
	switch {
	case g.Settings.AdvertisedTokens > 0:
		w.Tokens, w.Source = g.Settings.AdvertisedTokens, SourceConfig
	case c.Window > 0:
		w.Tokens, w.Source = c.Window, SourceHost
	case isTold:
		w.Tokens, w.Source = told.Tokens, SourceHost
		outgrown = c.Peak > max(told.Tokens, told.Peak) // only by what came after the host spoke
	case limits.Declared:
		w.Tokens, w.Source = limits.Window, SourceHost
	case limits.Window > 0:
		w.Tokens, w.Source = limits.Window, SourceModel
		fallthrough
	default:
		outgrown = c.Peak > w.Tokens
	}
	if outgrown && w.Tokens < limits.Large {
		w.Tokens, w.Source = limits.Large, SourceObserved
	}
	return w
}

// toldWindow returns the window that a hook or the status line was last given, unless the model
// has changed since.
func (g Gauge) toldWindow() (ledger.HostWindow, bool) {
	c := g.Context
	told, found := ledger.Last[ledger.HostWindow](g.Ledger)
	unchanged := told.SeenModel == event.Digest(c.Model) && told.Switches == c.Switches
	named := strings.HasPrefix(c.Model, told.Model) && (c.Requested == "" || told.Variant == isVariant(c.Requested))
	return told, found && (unchanged || named)
}
