package monitor_test

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestTheLatestReportOfAnySessionSaysWhetherALimitIsNear(t *testing.T) {
	w, now := newWorld(t), time.Now()
	report := func(n int, limits string) {
		path := w.codex("sessions", fmt.Sprintf("019d000%d-0000-7000-8000-000000000001", n), w.folder(fmt.Sprint("project", n)), "")
		head, err := os.ReadFile(path)
		w.must(err)
		w.write(path, string(head)+`{"type":"event_msg","payload":{"type":"token_count","info":null,"rate_limits":`+limits+"}}\n")
		at := now.Add(time.Duration(n-9) * time.Minute)
		w.must(os.Chtimes(path, at, at))
	}
	used := func(percent int) string {
		return fmt.Sprintf(`{"primary":{"used_percent":%d,"window_minutes":1440,"resets_at":%d}}`, percent, now.Unix()+9000)
	}
	report(1, used(90))
	report(2, "null")
	if l := w.in(w.project).NearLimit(t.Context(), "codex"); l == nil || l.Name() != "daily" {
		t.Errorf("got %+v", l)
	}
	if l := w.in(w.project).NearLimit(t.Context(), "claude"); l != nil {
		t.Errorf("another host has %+v", l)
	}
	report(3, used(2))
	if l := w.in(w.project).NearLimit(t.Context(), "codex"); l != nil {
		t.Errorf("after a reset, got %+v", l)
	}
}
