package claude

import (
	"testing"

	"sessionhealth/internal/plumbing/jsonl"
)

func FuzzCompactWindow(f *testing.F) {
	f.Add("Raised from 400k to 1.5m tokens")
	f.Add("nan tokens")
	f.Add(`{"version":"3","context_window":{"used_percentage":2.0001,"total_input_tokens":1e300}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if window := announcedWindow(text); window != 0 && (window < 10_000 || window > 1e8) {
			t.Errorf("a window of %d", window)
		}
		var o jsonl.Object
		if o.Scan(text) == 0 {
			return
		}
		Host{}.Link(o)
		if in, _ := (Host{}).DecodeHook(o); in.CompactWindow.Least < 0 || in.CompactWindow.Least > in.CompactWindow.Most {
			t.Errorf("a window in %v", in.CompactWindow)
		}
	})
}
