package memo

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestAResultIsWorkedOutOnce(t *testing.T) {
	var table Table[int]
	calls := 0
	length := func(s string) int { calls++; return len(s) }
	if first, again := table.Get("abc", length), table.Get("abc", length); first != 3 || again != 3 || calls != 1 {
		t.Errorf("got %d and %d in %d calls", first, again, calls)
	}
	if long := strings.Repeat("x", longestKey+1); table.Get(long, length)+table.Get(long, length) != 2*len(long) || calls != 3 {
		t.Errorf("%d calls, so a long text was kept", calls)
	}
}

func TestKeysThatShareASlotKeepTheirOwnResults(t *testing.T) {
	var table Table[string]
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i := range 4 * slots {
				key := "key" + strconv.Itoa(i)
				if got := table.Get(key, strings.ToUpper); got != strings.ToUpper(key) {
					t.Errorf("got %s for %s", got, key)
				}
			}
		})
	}
	workers.Wait()
}
