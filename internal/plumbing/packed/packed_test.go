package packed

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type inner struct {
	Words []uint16
	Done  bool
}

type sample struct {
	inner
	Least       int64
	Most        uint64
	Text        string
	First, Next []byte
	Set, Unset  *inner
	Pair        [2]int8
	List, None  []inner
}

func full(t testing.TB) (sample, []byte) {
	v := sample{
		inner: inner{[]uint16{0, math.MaxUint16}, true}, Least: math.MinInt64, Most: math.MaxUint64, Text: "wörd\x00\xff",
		First: []byte("ab"), Next: []byte("cd"), Set: &inner{}, Pair: [2]int8{-1, 1}, List: []inner{{}, {Done: true}},
	}
	data, err := Marshal(&v)
	if err != nil {
		t.Fatal(err)
	}
	return v, data
}

func wantSame(t *testing.T, want, got sample) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(sample{})); diff != "" {
		t.Error(diff)
	}
}

func TestAValueComesBackWhole(t *testing.T) {
	want, data := full(t)
	got := sample{Unset: &inner{}, None: []inner{{}}}
	if err := Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	wantSame(t, want, got)
	if got.First = append(got.First, "xyz"...); string(got.Next) != "cd" {
		t.Errorf("an append to one field made the next %q", got.Next)
	}
}

func TestACutOrExtendedValueIsRefusedAndChangesNothing(t *testing.T) {
	_, data := full(t)
	damaged := [][]byte{append(data, 0)}
	for n := range data {
		damaged = append(damaged, data[:n])
	}
	for _, data := range damaged {
		got := sample{Text: "before"}
		if Unmarshal(data, &got) == nil {
			t.Errorf("%q was accepted", data)
		}
		wantSame(t, sample{Text: "before"}, got)
	}
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	data, err := Marshal(&struct{ A, B int }{1, 2})
	if err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"order": Unmarshal(data, &struct{ B, A int }{}),
		"kind":  Unmarshal(data, &struct{ A, B uint }{}),
	} {
		if err == nil {
			t.Errorf("another %s was accepted", name)
		}
	}
}

func TestWhatWouldBeLostIsAnError(t *testing.T) {
	_, private := Marshal(&struct{ hidden int }{1})
	_, unknown := Marshal(&[]map[string]int{})
	for want, err := range map[string]error{"private field hidden": private, "map[string]int": unknown} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	_, data := full(f)
	f.Add(data)
	f.Add(append(data[:8:8], 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second sample
		if Unmarshal(data, &first) != nil {
			return
		}
		again, err := Marshal(&first)
		if err != nil || Unmarshal(again, &second) != nil {
			t.Fatal("what was decoded does not pack", err)
		}
		wantSame(t, first, second)
	})
}
