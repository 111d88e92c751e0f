// Package limits knows where Copilot CLI compacts.
package limits

import "sessionhealth/internal/event"

// Of returns what holds until a session's first reply, which states the window.
func Of() event.Limits {
	const standard = 200_000
	return event.Limits{Standard: standard, Large: 1_000_000, CompactMargin: standard - CompactAt(standard)}
}

// CompactAt returns where the host starts to compact, which it does in the background.
func CompactAt(window int) int { return window / 5 * 4 }
