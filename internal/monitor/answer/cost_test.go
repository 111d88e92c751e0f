package answer

import (
	"encoding/json"
	"fmt"
	"testing"

	"sessionhealth/detect"
	"sessionhealth/internal/cost"
)

func shrinkTo(t *testing.T, limit int, r interface{ Shrink() bool }) {
	for {
		text, err := json.Marshal(r)
		if err == nil && len(text) <= limit {
			return
		}
		if !r.Shrink() {
			t.Fatalf("%d characters are left (%v)", len(text), err)
		}
	}
}

func TestACostResultKeepsItsCostliestMisses(t *testing.T) {
	r := &CostResult{}
	for line := range 3000 {
		r.Cache.Misses = append(r.Cache.Misses, cost.Miss{Line: line, USD: new(float64(line % 1000))})
	}
	shrinkTo(t, 2000, r)
	last := r.Cache.Misses[len(r.Cache.Misses)-1]
	if len(r.Cache.Misses)+r.Cache.Omitted != 3000 || len(r.Cache.Misses) < 10 || last.Line != 2999 || *r.Cache.Misses[0].USD < 990 {
		t.Errorf("got %+v", r.Cache)
	}
}

func TestAShrunkBaselineStillAddsUp(t *testing.T) {
	r := &AuditResult{}
	for i := range 300 {
		r.Live.BaselineSources = append(r.Live.BaselineSources, detect.Source{Kind: "skill", Name: fmt.Sprint("skill-", i), Tokens: 10})
	}
	shrinkTo(t, 2000, r)
	sum := 0
	for _, s := range r.Live.BaselineSources {
		sum += s.Tokens
	}
	if sum != 3000 {
		t.Errorf("got %+v", r.Live.BaselineSources)
	}
}
