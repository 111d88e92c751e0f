// Package limits knows the windows of Claude Code's models, and where the host compacts them.
package limits

import (
	"slices"
	"strconv"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/event"
)

const (
	standardWindow = 200_000
	// earlyWindow is what newer clients may compact a large window by, with no setting.
	earlyWindow = 400_000
	// LargeWindow is the window of a model whose id ends in LargeSuffix.
	LargeWindow = 1_000_000
	// LargeSuffix is how a person asks for the large window.
	LargeSuffix = "[1m]"
)

// Of returns what the host allows a model.
func Of(model event.Model, settings *config.Host) event.Limits {
	l := event.Limits{
		Window: modelWindow(model.ID), Standard: standardWindow, Large: LargeWindow,
		CompactMargin: 33_000, RefusalMargin: 23_000, OutputReserve: 20_000,
		CompactPercent: settings.CompactPercent, NoAutoCompact: settings.NoAutoCompact,
		CompactWindow: compactWindow(model, settings),
	}
	if l.Window == LargeWindow && ChoosesItsWindow(model.Client) {
		l.EarlyWindow = earlyWindow
	}
	switch {
	case settings.MaxContext > 0 && l.Window == 0: // the host takes it only for a model that it does not know
		l.Window, l.Declared = settings.MaxContext, true
	case settings.Disable1M:
		l.Window = standardWindow
	case askedForLarge(model, settings):
		l.Window = LargeWindow
	}
	return l
}

// compactWindow returns what the settings give this model. An entry of its own wins, even one of 0.
func compactWindow(model event.Model, settings *config.Host) int {
	for _, name := range []string{model.Requested, model.ID, plainModel(model.ID)} {
		if window, found := settings.ModelWindows[name]; found {
			return window
		}
	}
	return settings.AutoCompactWindow
}

// plainModel drops what a cloud provider, a date or a variant adds to a model's id.
func plainModel(id string) string {
	id = strings.ToLower(id)
	id = id[max(strings.Index(id, "claude-"), 0):]
	for _, mark := range []string{"[", "@", "-20", "-v1", "-v2"} {
		id, _, _ = strings.Cut(id, mark)
	}
	return id
}

// askedForLarge reports whether the model was asked for with [1m]. Older clients do not
// record that, so the host's own setting stands in if it names this model.
func askedForLarge(model event.Model, settings *config.Host) bool {
	if model.Requested != "" || strings.HasSuffix(model.ID, LargeSuffix) {
		return strings.HasSuffix(strings.ToLower(model.ID+model.Requested), LargeSuffix)
	}
	name, large := strings.CutSuffix(strings.ToLower(settings.Model), LargeSuffix)
	return large && strings.Contains(model.ID, name)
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
		return LargeWindow
	}
	return standardWindow
}

// ChoosesItsWindow reports whether a client is newer than the last one that was seen to compact
// only at the end of the window.
func ChoosesItsWindow(client string) bool {
	var version []int
	for part := range strings.SplitSeq(client, ".") {
		n, _ := strconv.Atoi(part)
		version = append(version, n)
	}
	return slices.Compare(version, []int{2, 1, 328}) > 0
}
