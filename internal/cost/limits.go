package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/untrusted"
)

// maxBuckets bounds a meter. The bucket that was reported longest ago gives way.
const maxBuckets = 6

// Limits says how much is used of the allowances that bind a session. One is missing if the host
// has not given it, or if it has been reset since.
type Limits struct {
	// FiveHour and SevenDay are the fullest of their length, and Others holds all the rest.
	FiveHour *Limit   `json:"five_hour"`
	SevenDay *Limit   `json:"seven_day"`
	Others   []*Limit `json:"others,omitempty"`
}

// Limit is one allowance.
type Limit struct {
	UsedPercentage float64    `json:"used_percentage"`
	ResetsAt       *time.Time `json:"resets_at"`
	// Minutes is the length of its window, or 0 if that is not known.
	Minutes int `json:"window_minutes,omitempty"`
	// Bucket is empty for the account's main limits.
	Bucket string `json:"bucket,omitempty"`
}

// noteBucket replaces what was known of one bucket, and leaves the others.
func (m *Meter) noteBucket(b event.Bucket) {
	if b.Name != "" {
		b.Name = untrusted.Identifier(b.Name, 40)
	}
	m.Buckets = slices.DeleteFunc(m.Buckets, func(known event.Bucket) bool { return known.Name == b.Name })
	m.Buckets = bounded.Push(m.Buckets, b, maxBuckets)
}

// TakeLimits takes in the limits that a later session of the same account has been told of.
func (m *Meter) TakeLimits(later *Meter) {
	for _, b := range later.Buckets {
		m.noteBucket(b)
	}
}

// Limits returns the allowances that hold at a moment, less those of a model that is not in use.
func (m *Meter) Limits(now time.Time) (limits Limits) {
	var all []*Limit
	for _, b := range m.Buckets {
		if b.ForModel && m.Model != "" && plainID(b.Name) != plainID(m.Model) {
			continue
		}
		for _, w := range b.Windows {
			if resets := instant(1000 * w.ResetsAt); w.Known && (resets == nil || now.Before(*resets)) {
				all = append(all, &Limit{float64(w.Hundredths) / 100, resets, w.Minutes, b.Name})
			}
		}
	}
	slices.SortFunc(all, func(a, b *Limit) int {
		return cmp.Or(cmp.Compare(b.UsedPercentage, a.UsedPercentage), cmp.Compare(a.Bucket, b.Bucket), a.Minutes-b.Minutes)
	})
	for _, l := range all {
		switch {
		case l.Minutes == event.FiveHours && limits.FiveHour == nil:
			limits.FiveHour = l
		case l.Minutes == event.SevenDays && limits.SevenDay == nil:
			limits.SevenDay = l
		default:
			limits.Others = append(limits.Others, l)
		}
	}
	return limits
}

// Above returns the allowances of which at least that percentage is used, the longest first,
// because it holds work up for longest.
func (l Limits) Above(percentage float64) []*Limit {
	found := slices.DeleteFunc(append([]*Limit{l.SevenDay, l.FiveHour}, l.Others...), func(limit *Limit) bool {
		return limit == nil || limit.UsedPercentage < percentage
	})
	slices.SortStableFunc(found, func(a, b *Limit) int { return b.Minutes - a.Minutes })
	return found
}

// Name tells the allowance from the others, as in "weekly" or "30-day GPT-5.3-Codex-Spark".
func (l *Limit) Name() string {
	const hour, day = 60, 24 * 60
	var length string
	switch n := l.Minutes; {
	case n == 0:
	case n == event.FiveHours:
		length = "five-hour"
	case n == event.SevenDays:
		length = "weekly"
	case n == day:
		length = "daily"
	case n%day == 0:
		length = fmt.Sprint(n/day, "-day")
	case n%hour == 0:
		length = fmt.Sprint(n/hour, "-hour")
	default:
		length = fmt.Sprint(n, "-minute")
	}
	return cmp.Or(strings.TrimSpace(length+" "+l.Bucket), "current")
}

// Resets says when the allowance starts afresh, in the time zone of now, as in "resets at 17:30".
func (l *Limit) Resets(now time.Time) string {
	if l.ResetsAt == nil {
		return "resets at an unknown time"
	}
	at := l.ResetsAt.In(now.Location())
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return at.Format("resets at 15:04")
	}
	return at.Format("resets on Mon 2 Jan at 15:04")
}

// NearLimit is the percentage of an allowance from which the person should know.
const NearLimit = 90

// Sentence says how much of the allowance is used, and when it is reset.
func (l *Limit) Sentence(now time.Time) string {
	return fmt.Sprintf("%d%% of the %s limit is used, and it %s.", int(l.UsedPercentage), l.Name(), l.Resets(now))
}
