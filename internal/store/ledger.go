package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"sessionhealth/detect"
	"sessionhealth/internal/textfile"
)

const (
	ledgerVersion = 1
	ledgerFile    = "ledger.jsonl"
	// kindSession is the record that describes the session. The last one counts.
	kindSession = "session"
)

// Ledger is the durable record of what was done about one session.
type Ledger struct {
	Session string
	Marks   detect.Ledger
	About

	path   string
	unlock func()
}

// About is what a ledger says of its session.
type About struct {
	Project string
	// Origin is the transcript's, which a fork shares with its parent.
	Origin uint64
	// Forked is set from when a session starts as a fork until it has its parent's marks.
	Forked bool
}

// ReadLedger reads a session's ledger with no lock, for those who will not write.
func (s *Store) ReadLedger(session string) (*Ledger, error) {
	l := &Ledger{Session: session, path: s.sessionFile(session, ledgerFile)}
	data, _, err := textfile.Read(l.path, maxFile)
	if err != nil && !textfile.Missing(err) {
		return l, err
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(strings.TrimSpace(line), "}") {
			continue // half a record, from a writer that was killed before it acted on it
		}
		if v := l.decode(line); v > ledgerVersion {
			return l, newerFormat(l.path, v)
		}
	}
	return l, nil
}

// LockLedger reads a session's ledger and keeps other writers out until Close.
func (s *Store) LockLedger(session string) (*Ledger, error) {
	unlock, err := s.lock(s.sessionFile(session, "ledger.lock"))
	if err != nil {
		return nil, err
	}
	l, err := s.ReadLedger(session)
	if err != nil {
		unlock()
		return nil, err
	}
	l.unlock = unlock
	return l, nil
}

// Close lets other writers in.
func (l *Ledger) Close() { l.unlock() }

// Ledgers reads the ledger of every session, or of this project's only.
func (s *Store) Ledgers(everyProject bool) (ledgers []*Ledger) {
	project := s.project()
	entries, _ := os.ReadDir(filepath.Join(s.Dirs.State, "sessions"))
	for _, entry := range entries {
		if l, err := s.ReadLedger(entry.Name()); err == nil && l.Project != "" && (everyProject || l.Project == project) {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers
}

// Describe records which project and conversation a locked ledger belongs to, if that is news.
func (s *Store) Describe(l *Ledger, origin uint64, forked bool) error {
	if l.Project != "" && (l.Origin == origin || origin == 0) && l.Forked == forked {
		return nil
	}
	l.About = About{s.project(), origin, forked}
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	logger.Log().Int("v", ledgerVersion).Str("kind", kindSession).Str("project", l.Project).
		Str("origin", fmt.Sprintf("%x", origin)).Bool("forked", forked).Send()
	return appendLines(l.path, buf.Bytes())
}

// Append adds marks to a locked ledger.
func (l *Ledger) Append(marks ...detect.Mark) error {
	if len(marks) == 0 {
		return nil
	}
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	for i := range marks {
		encodeMark(logger.Log(), &marks[i])
	}
	if err := appendLines(l.path, buf.Bytes()); err != nil {
		return err
	}
	l.Marks = append(l.Marks, marks...)
	return nil
}

// encodeMark leaves out what is zero, since every hook reads the whole ledger.
func encodeMark(e *zerolog.Event, m *detect.Mark) {
	e.Int("v", ledgerVersion).Str("kind", m.Kind).Str("time", m.Time.UTC().Format(time.RFC3339))
	number := func(key string, n int64) {
		if n != 0 {
			e.Int64(key, n)
		}
	}
	flag := func(key string, set bool) {
		if set {
			e.Bool(key, true)
		}
	}
	if m.Name != "" {
		e.Str("name", m.Name)
	}
	number("epoch", int64(m.Epoch))
	number("run", int64(m.Run))
	number("digest", int64(m.Digest))
	number("count", int64(m.Count))
	number("tokens", int64(m.Tokens))
	number("window", int64(m.Window))
	number("chars", int64(m.Chars))
	flag("strong", m.Strong)
	flag("agent", m.Agent)
	flag("person", m.Person)
	flag("muted", m.Muted)
	if len(m.Keys) > 0 {
		e.Uints32("keys", m.Keys)
	}
	e.Send()
}

// decode takes in one record, unless it is of a newer format, and returns its format.
func (l *Ledger) decode(line string) (version int) {
	var m detect.Mark
	var about About
	gjson.Parse(line).ForEach(func(key, v gjson.Result) bool {
		switch key.Str {
		case "v":
			version = int(v.Int())
		case "project":
			about.Project = v.Str
		case "origin":
			about.Origin, _ = strconv.ParseUint(v.Str, 16, 64)
		case "forked":
			about.Forked = v.Bool()
		default:
			setMarkField(&m, key.Str, v)
		}
		return true
	})
	switch {
	case version != ledgerVersion:
	case m.Kind == kindSession:
		l.About = about
	default:
		l.Marks = append(l.Marks, m)
	}
	return version
}

func setMarkField(m *detect.Mark, key string, v gjson.Result) {
	switch key {
	case "kind":
		m.Kind = v.Str
	case "time":
		m.Time = v.Time()
	case "name":
		m.Name = v.Str
	case "epoch":
		m.Epoch = uint32(v.Uint())
	case "run":
		m.Run = uint32(v.Uint())
	case "digest":
		m.Digest = uint32(v.Uint())
	case "count":
		m.Count = int(v.Int())
	case "tokens":
		m.Tokens = int(v.Int())
	case "window":
		m.Window = int(v.Int())
	case "chars":
		m.Chars = int(v.Int())
	case "strong":
		m.Strong = v.Bool()
	case "agent":
		m.Agent = v.Bool()
	case "person":
		m.Person = v.Bool()
	case "muted":
		m.Muted = v.Bool()
	case "keys":
		for _, key := range v.Array() {
			m.Keys = append(m.Keys, uint32(key.Uint()))
		}
	}
}
