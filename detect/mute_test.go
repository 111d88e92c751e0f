package detect_test

import (
	"slices"
	"testing"
	"time"

	"sessionhealth/detect"
)

func TestMutesStayLiveInALongLedgerAndAForkHasNone(t *testing.T) {
	s, now := fold(t, start()), time.Time{}
	mutes := detect.Ledger{detect.NewMute("same-error", true, now), detect.NewMute("budget", true, now), detect.NewMute("budget", false, now)}
	s.Ledger = slices.Concat(mutes, slices.Repeat(detect.Ledger{{Kind: "logged", Name: "stale-read"}}, 500))
	if live, _ := s.LiveMarks(); len(live) > 100 || !live.Muted("same-error") || live.Muted("budget") {
		t.Errorf("%d marks are live, starting with %v", len(live), live[:2])
	}
	if inherited := s.Inherit(mutes); len(inherited) > 0 {
		t.Errorf("a fork has %v", inherited)
	}
}
