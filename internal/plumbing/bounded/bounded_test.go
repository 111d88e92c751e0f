package bounded

import (
	"slices"
	"testing"
)

func TestPushKeepsTheLatest(t *testing.T) {
	var list []int
	for i, want := range [][]int{{0}, {0, 1}, {1, 2}, {2, 3}} {
		if list = Push(list, i, 2); !slices.Equal(list, want) {
			t.Errorf("after %d, the list is %v, want %v", i, list, want)
		}
	}
}

func TestDropLastStopsAtWhatIsKept(t *testing.T) {
	list, drops := []int{1, 2, 3}, 0
	for DropLast(&list, 1) {
		drops++
	}
	if drops != 2 || !slices.Equal(list, []int{1}) {
		t.Errorf("%d drops left %v", drops, list)
	}
}
