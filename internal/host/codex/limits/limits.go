// Package limits knows where Codex compacts.
package limits

import (
	"sessionhealth/config"
	"sessionhealth/internal/event"
)

// Of returns what the host allows a model. A rollout states its own window and compaction point at
// the start of the first turn, so only the setting holds after that.
func Of(settings *config.Host) event.Limits {
	const standard = 200_000
	return event.Limits{Standard: standard, Large: 1_000_000, CompactMargin: standard - CompactAt(standard), CompactAt: settings.TokenLimit}
}

// CompactAt returns where the host compacts. It reports 95% of the model's window, and compacts
// at 90% of it.
func CompactAt(window int) int { return window / 95 * 90 }
