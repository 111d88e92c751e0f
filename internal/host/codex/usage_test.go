package codex

import (
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
)

func FuzzRateLimits(f *testing.F) {
	f.Add(`{"limit_id":"premium","primary":{"used_percent":91,"window_minutes":43199,"resets_at":4102444800}}`)
	f.Add(`{"limit_id":7,"limit_name":"GPT-6","secondary":{"used_percent":-1e999,"window_minutes":-1,"resets_at":1e30}}`)
	f.Fuzz(func(t *testing.T, limits string) {
		var r host.Record
		addAllowances(&r, gjson.Parse(limits))
		for _, e := range r.Events {
			for _, w := range e.Figures.Allowances.Windows {
				if w.Hundredths < 0 || w.Minutes < 0 || w.ResetsAt < 0 {
					t.Errorf("%s gives %+v", limits, w)
				}
			}
		}
	})
}
