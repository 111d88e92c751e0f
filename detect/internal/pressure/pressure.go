package pressure

import (
	"fmt"
	"math"

	"sessionhealth/internal/plumbing/strs"
)

// The values of Pressure.Level and Pressure.Capacity.
const (
	Unknown = "unknown"

	LevelOK     = "ok"
	LevelWarn   = "warn"
	LevelStrong = "strong"

	CapacitySafe     = "safe"
	CapacityWarning  = "warning"
	CapacityCritical = "critical"
	CapacityFull     = "full"
)

// Pressure says how full the context is. What is not known is nil.
type Pressure struct {
	Tokens          *int     `json:"tokens"`
	Percent         *float64 `json:"percent"`
	Window          int      `json:"window"`
	WindowSource    string   `json:"window_source"`
	EffectiveWindow int      `json:"effective_window"`
	WarnAt          int      `json:"warn_at"`
	StrongAt        int      `json:"strong_at"`
	Level           string   `json:"level"`
	Capacity        string   `json:"capacity"`
	CompactAt       int      `json:"compact_at"`
	CompactAtSource string   `json:"compact_at_source"`
	UntilCompaction *int     `json:"until_compaction"`
	TokensPerTurn   *int     `json:"tokens_per_turn"`
	TurnsLeft       *int     `json:"turns_left"`
	Fits            *bool    `json:"fits"`
	Model           string   `json:"model"`
	Compactions     int      `json:"compactions"`
	Advice          string   `json:"advice"`
	// Unmetered is set if Tokens is unknown because the provider reports no usage.
	Unmetered bool `json:"-"`
}

// WindowGuessed reports whether nothing said how large the window is.
func (p *Pressure) WindowGuessed() bool { return p.WindowSource == SourceDefault }

// MayCompact reports whether CompactAt is only where the host may compact.
func (p *Pressure) MayCompact() bool {
	return p.CompactAtSource == SourceGuess || p.CompactAtSource == SourceHistory
}

// Pressure measures the context.
func (g Gauge) Pressure() Pressure { return g.at(g.Tokens()) }

// at measures a context of that size, which is 0 if it is unknown.
func (g Gauge) at(tokens int) Pressure {
	c, w := g.Context, g.Window()
	of := func(fraction float64, n int) int { return int(math.Round(fraction * float64(n))) }
	effective := of(g.Settings.EffectiveFrac, w.Tokens)
	p := Pressure{
		Window: w.Tokens, WindowSource: w.Source, EffectiveWindow: effective, CompactAt: w.CompactAt, CompactAtSource: w.CompactAtSource,
		WarnAt: of(g.Settings.WarnFrac, effective), StrongAt: of(g.Settings.StrongFrac, effective),
		Level: Unknown, Capacity: Unknown, Model: c.Model, Compactions: c.Compactions,
	}
	if p.Unmetered = c.Unmetered && tokens == 0; p.Unmetered {
		p.Advice = "The size is unknown because the provider reports no usage, so no level can be given. Patterns and checkpoints still work. Keep working."
		return p
	}
	if tokens == 0 {
		p.Advice = "The size is unknown until the next reply: there has been none since the session started or compacted. Keep working."
		return p
	}
	p.Tokens, p.Percent = &tokens, new(math.Round(1000*float64(tokens)/float64(w.Tokens))/10)
	if tokens > 2*w.Tokens {
		p.Advice = fmt.Sprintf("%s tokens is implausible for a window of %s (from %s), so no level is given. If the window is wrong, set advertised_tokens.",
			strs.Number(tokens), strs.Number(w.Tokens), w.Source)
		return p
	}
	p.UntilCompaction = new(max(w.CompactAt-tokens, 0))
	if growth := c.growth(); growth > 0 {
		p.TokensPerTurn, p.TurnsLeft = &growth, new(*p.UntilCompaction/growth)
	}
	p.Level, p.Capacity = LevelOK, CapacitySafe
	// Where the host compacts well before the end of its window, both levels still come first.
	warning, critical, full := min(of(0.70, w.Usable), of(0.84, w.CompactAt)), min(of(0.80, w.Usable), of(0.96, w.CompactAt)), of(0.985, w.Usable)
	if p.MayCompact() {
		critical, full = of(0.80, w.Tokens), of(0.985, w.Tokens)
	}
	for _, step := range []struct {
		from  int
		field *string
		value string
	}{
		{p.WarnAt, &p.Level, LevelWarn},
		{p.StrongAt, &p.Level, LevelStrong},
		{warning, &p.Capacity, CapacityWarning},
		{critical, &p.Capacity, CapacityCritical},
		{full, &p.Capacity, CapacityFull},
	} {
		if tokens >= step.from {
			*step.field = step.value
		}
	}
	if p.Advice = StageOf(&p).Advice; p.MayCompact() && p.Capacity != CapacitySafe {
		p.Advice = fmt.Sprintf("The host may compact at about %s tokens; that is a guess. %s", strs.Number(w.CompactAt), p.Advice)
	}
	return p
}

// Plan answers whether that many more tokens fit before the host compacts.
func (p *Pressure) Plan(tokens int) {
	if p.UntilCompaction == nil {
		return
	}
	p.Fits = new(tokens <= *p.UntilCompaction)
	if !*p.Fits {
		verb := "do"
		if p.MayCompact() {
			verb = "may"
		}
		p.Advice = fmt.Sprintf("%s more tokens %s not fit in the %s left before compaction. Call save_checkpoint first, and split the task or give its big reads to a subagent.",
			strs.Number(tokens), verb, strs.Number(*p.UntilCompaction))
	}
}
