package store

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/untrusted"
)

const (
	opinionsVersion = 1
	// recentOpinions is how much of the file a hook reads: some twenty turns.
	recentOpinions = 16 << 10
)

// The states of an Opinion. They are stored, so their spelling is fixed.
const (
	Asked    = "asked"
	Answered = "answered"
	Failed   = "failed"
)

// Opinion is one line of a session's second opinions: the claim on a turn, or how its request ended.
type Opinion struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	State   string    `json:"state"`
	ID      uint32    `json:"id"`
	event.Opinion
	// ForAgent is set if the agent asked in mid-turn, and so has the answer already.
	ForAgent bool `json:"for_agent,omitempty"`
	Charge
	Failure
}

// Charge is what one request to a model cost. Sent is false if it was never made.
type Charge struct {
	Sent  bool   `json:"sent,omitempty"`
	Model string `json:"model,omitempty"`
	// USD is nil if the model has no price.
	USD *float64 `json:"usd,omitempty"`
}

// Failure says why a request gave no answer. Fault is its kind, the same words each time.
type Failure struct {
	Fault string `json:"fault,omitempty"`
	Cause string `json:"cause,omitempty"`
	Hint  string `json:"hint,omitempty"`
}

// Opinions is the file of one session's second opinions. It only grows.
type Opinions struct {
	s    *Store
	path string
}

// Opinions returns that file of a session.
func (s *Store) Opinions(session string) Opinions {
	return Opinions{s, s.sessionFile(session, "opinions.jsonl")}
}

// All returns the lines that can be read, oldest first.
func (o Opinions) All() []Opinion { return o.last(maxFile) }

// Recent returns the latest of them.
func (o Opinions) Recent() []Opinion { return o.last(recentOpinions) }

func (o Opinions) last(limit int64) (list []Opinion) {
	file, size, err := textfile.Open(o.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(size, limit))
	n, _ := file.ReadAt(data, size-int64(len(data)))
	for line := range bytes.Lines(data[:n]) {
		var entry Opinion
		if json.Unmarshal(line, &entry) == nil && entry.Version == opinionsVersion {
			entry.Kind, entry.Say = untrusted.Identifier(entry.Kind, 20), untrusted.Line(entry.Say, 400)
			list = append(list, entry)
		}
	}
	return list
}

// Claim records that a turn is being asked about, and reports false if someone already has.
func (o Opinions) Claim(claim Opinion) (won bool, err error) {
	err = o.s.locked(o.path+".lock", func() error {
		if won = !slices.ContainsFunc(o.Recent(), func(e Opinion) bool { return e.ID == claim.ID && !e.ForAgent }); won {
			return o.append(claim)
		}
		return nil
	})
	return won && err == nil, err
}

// Add records how a request ended.
func (o Opinions) Add(entry Opinion) error {
	return o.s.locked(o.path+".lock", func() error { return o.append(entry) })
}

func (o Opinions) append(entry Opinion) error {
	entry.Version, entry.Time = opinionsVersion, time.Now().UTC().Truncate(time.Millisecond)
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return appendLines(o.path, append(line, '\n'))
}

// Answers returns the opinions that can be findings.
func Answers(list []Opinion) (answers []event.Opinion) {
	for _, entry := range list {
		if entry.State == Answered && !entry.ForAgent {
			answers = append(answers, entry.Opinion)
		}
	}
	return answers
}

// Spent sums up requests to a model.
type Spent struct {
	Requests int `json:"requests"`
	// USD is at list price, and leaves out the Unpriced requests.
	USD      float64 `json:"usd"`
	Unpriced int     `json:"unpriced_requests"`
}

// Add counts one request, if it was made.
func (s *Spent) Add(c Charge) {
	switch {
	case !c.Sent:
		return
	case c.USD == nil:
		s.Unpriced++
	default:
		s.USD += *c.USD
	}
	s.Requests++
}

// Spent returns what the session's second opinions cost, or nil if it had none.
func (o Opinions) Spent() *Spent {
	var spent Spent
	for _, entry := range o.All() {
		spent.Add(entry.Charge)
	}
	if spent.Requests == 0 {
		return nil
	}
	return &spent
}
