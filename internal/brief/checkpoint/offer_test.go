package checkpoint

import (
	"testing"
	"time"

	"sessionhealth/detect"
)

func TestOnlyRecentWorkIsOffered(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Now()
	for _, c := range []struct {
		goal    string
		age     time.Duration
		offered bool
	}{{"Add coupons", 6 * day, true}, {"Add coupons", 8 * day, false}, {"", time.Hour, false}} {
		if got := WorthOffering(&detect.Brief{Goal: c.goal}, now.Add(-c.age), now); got != c.offered {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
