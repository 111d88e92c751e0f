package store

import (
	"fmt"
	"testing"
	"time"

	"sessionhealth/detect"
)

func alertNamed(name string) detect.Mark { return detect.Mark{Kind: "alert", Time: noon, Name: name} }

func startSession(t *testing.T, s *Store, session string, origin uint64, marks ...detect.Mark) {
	l, err := s.Ledgers().Lock(session, nil)
	must(t, err)
	defer l.Close()
	must(t, s.Ledgers().Describe(l, origin, false))
	must(t, l.Append(marks...))
}

func TestAForkReadsOnlyTheLedgersOfItsConversation(t *testing.T) {
	s := newStore(t)
	s.Ledgers().Related(7, "first") // from here on, only the index can find a session
	startSession(t, s, "a parent", 7, alertNamed("ours"))
	startSession(t, s, "stranger", 8, alertNamed("theirs"))
	startSession(t, s, "fork", 7, alertNamed("its own"))
	marks, known := s.Ledgers().Related(7, "fork")
	want(t, marks, detect.Ledger{alertNamed("ours")})
	want(t, known, true)
}

func TestForksOfForksDoNotMultiplyTheirMarks(t *testing.T) {
	s := newStore(t)
	startSession(t, s, "parent", 7, alertNamed("ours"))
	for i := range 2 * maxRelatives {
		marks, _ := s.Ledgers().Related(7, fmt.Sprint(i))
		want(t, len(marks), 1)
		marks[0].Muted = true
		startSession(t, s, fmt.Sprint(i), 7, marks...)
	}
}

func TestFormat1LedgersAreListedInStepsAndFound(t *testing.T) {
	s := newStore(t)
	put(t, s.sessionFile("a", ledgerFile), "")
	put(t, s.sessionFile("b", ledgerFile), content(sample("ledger.jsonl")))
	put(t, s.sessionFile("c", ledgerFile), "damaged")
	parent, err := s.Ledgers().Read("b", nil)
	must(t, err)
	var steps []string
	for range 4 {
		names, complete := s.Ledgers().earlierSessions(parent.Origin, time.Time{})
		steps = append(steps, fmt.Sprint(names, complete))
	}
	want(t, steps, []string{"[] false", "[b] false", "[b] true", "[b] true"})
	marks, _ := s.Ledgers().Related(parent.Origin, "fork")
	want(t, marks, parent.Marks)
}
