package marks

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"sessionhealth/detect"
)

const (
	// Version is the format of the lines that this release writes.
	Version = 1
	// kindSession is the record that describes the session. The last one counts.
	kindSession = "session"
)

// Content is what a ledger's lines say.
type Content struct {
	Marks detect.Ledger
	About
}

// About is what a ledger says of its session.
type About struct {
	Project string
	// Origin is the transcript's, which a fork shares with its parent.
	Origin uint64
	// Forked is set from when a session starts as a fork until it has its parent's marks.
	Forked bool
}

// EncodeAbout returns the line that describes the session.
func EncodeAbout(a About) []byte {
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	logger.Log().Int("v", Version).Str("kind", kindSession).Str("project", a.Project).
		Str("origin", fmt.Sprintf("%x", a.Origin)).Bool("forked", a.Forked).Send()
	return buf.Bytes()
}

// Encode returns a line for each mark.
func Encode(marks []detect.Mark) []byte {
	var buf bytes.Buffer
	logger := zerolog.New(&buf)
	for i := range marks {
		encodeMark(logger.Log(), &marks[i])
	}
	return buf.Bytes()
}

// encodeMark leaves out what is zero.
func encodeMark(e *zerolog.Event, m *detect.Mark) {
	e.Int("v", Version).Str("kind", m.Kind).Str("time", m.Time.UTC().Format(time.RFC3339))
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

// Decode takes in records up to one of a newer format, and returns the last one's format.
func (l *Content) Decode(data []byte) (version int) {
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(strings.TrimSpace(line), "}") {
			continue // half a record, from a writer that was killed before it acted on it
		}
		if version = l.decode(line); version > Version {
			break
		}
	}
	return version
}

// decode takes in one record, unless it is of a newer format, and returns its format.
func (l *Content) decode(line string) (version int) {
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
	case version != Version:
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
