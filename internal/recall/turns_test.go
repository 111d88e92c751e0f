package recall_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"sessionhealth/internal/dev/story"
	"sessionhealth/internal/recall"
)

func TestALongIndexingLetsAnotherSearchIn(t *testing.T) {
	t.Parallel()
	s, told := newShelf(t), story.New().Prompt("the zebra")
	for i := range 20 {
		told.Say(fmt.Sprint("step", i)).Think(strings.Repeat("x", 300<<10))
	}
	long, short := s.write("long", told.Say("the end")), s.write("short", story.New().Prompt("the okapi"))
	var other sync.WaitGroup
	var start sync.Once
	answered := make(chan struct{})
	slowly := func(done, total int64) {
		start.Do(func() {
			other.Go(func() {
				defer close(answered)
				s.wantFirst("okapi", "person", "okapi", short)
			})
			time.Sleep(1100 * time.Millisecond) // a whole turn
		})
		if done > total*3/4 {
			<-answered
		}
	}
	found, err := (&recall.Search{Query: "zebra step3 end", Limit: 5, Transcripts: []recall.Transcript{long}, Progress: slowly}).In(t.Context(), s.index())
	if other.Wait(); err != nil || len(found.Results) != 3 || found.Unfinished > 0 {
		t.Errorf("the long search gives %+v, %v", found, err)
	}
}

func TestASearchThatGetsNoTurnAnswersFromWhatThereIs(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	kept, scrubbed := s.write("kept", story.New().Prompt("the zebra")), s.write("scrubbed", story.New().Prompt("the quagga"))
	s.find("zebra", kept, scrubbed)
	s.replace(scrubbed.Path, "quagga", "xxxxxx")
	held := flock.New(filepath.Join(s.dir, "recall.lock"))
	s.must(held.Lock())
	defer held.Close()
	found, err := (&recall.Search{Query: "zebra quagga", Limit: 5, Transcripts: []recall.Transcript{kept, scrubbed}}).In(t.Context(), s.index())
	if err != nil || !found.Busy || len(found.Results) != 1 || found.Results[0].Text != "the zebra" {
		t.Errorf("got %+v, %v", found, err)
	}
}
