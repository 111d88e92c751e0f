package transcript

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// The hosts, as Cursor.Host names them.
const (
	HostClaude = "claude"
	HostCodex  = "codex"
)

// A record is one JSON object of a transcript, decoded with no knowledge of the others.
type record struct {
	line   int
	events []Event
	// host is empty for a type that neither reader knows.
	host string
	// misshapen is set for a known type that lacks what the reader needs.
	misshapen bool

	uuid               string
	time               time.Time
	sidechain          bool
	sessionID, agentID string
	cwd, branch        string
}

// envelope holds the top-level fields that either reader uses.
type envelope struct {
	kind, subtype, uuid, timestamp, promptID string
	sessionID, agentID, cwd, branch          string
	requestedModel, denial                   string
	sidechain, meta, summary                 bool

	message, attachment, rendered, origin, compaction, payload gjson.Result
}

// decodeRecord decodes the object at the start of s and returns its size, or 0 if there
// is no whole, valid object.
func decodeRecord(s string) (record, int) {
	var e envelope
	size := walkObject(s, e.set)
	if size == 0 {
		return record{}, 0
	}
	r := record{sessionID: e.sessionID}
	var decode func(*envelope, *record)
	if e.payload.IsObject() {
		r.host, decode = codexReader(e.kind)
	} else {
		r.host, decode = claudeReader(e.kind)
	}
	if decode == nil { // bookkeeping costs one walk and no more
		return r, size
	}
	if !validJSON(s[:size]) {
		return record{}, 0
	}
	r.time, _ = time.Parse(time.RFC3339, e.timestamp)
	decode(&e, &r)
	return r, size
}

func (e *envelope) set(key string, v gjson.Result) {
	switch key {
	case "type":
		e.kind = v.Str
	case "subtype":
		e.subtype = v.Str
	case "uuid":
		e.uuid = v.Str
	case "timestamp":
		e.timestamp = v.Str
	case "promptId":
		e.promptID = v.Str
	case "sessionId":
		e.sessionID = v.Str
	case "agentId":
		e.agentID = v.Str
	case "cwd":
		e.cwd = v.Str
	case "gitBranch":
		e.branch = v.Str
	case "requestedModel":
		e.requestedModel = v.Str
	case "toolDenialKind":
		e.denial = v.Str
	case "isSidechain":
		e.sidechain = v.Bool()
	case "isMeta":
		e.meta = v.Bool()
	case "isCompactSummary":
		e.summary = v.Bool()
	case "message":
		e.message = v
	case "attachment":
		e.attachment = v
	case "rendered":
		e.rendered = v
	case "origin":
		e.origin = v
	case "compactMetadata":
		e.compaction = v
	case "payload":
		e.payload = v
	}
}

// walkObject visits the members of the object at the start of s, and returns the object's
// size, or 0 if it does not close.
func walkObject(s string, visit func(key string, v gjson.Result)) (size int) {
	if !strings.HasPrefix(s, "{") {
		return 0
	}
	if rest := strings.TrimLeft(s[1:], " \t\r"); !strings.HasPrefix(rest, `"`) {
		if strings.HasPrefix(rest, "}") {
			return len(s) - len(rest) + 1
		}
		return 0
	}
	gjson.Parse(s).ForEach(func(key, v gjson.Result) bool {
		visit(key.Str, v)
		rest := strings.TrimLeft(s[min(v.Index+len(v.Raw), len(s)):], " \t\r")
		if strings.HasPrefix(rest, "}") {
			size = len(s) - len(rest) + 1
		}
		return strings.HasPrefix(rest, ",")
	})
	return size
}

// validJSON rejects what gjson would misread. gjson's validator recurses without a limit
// and a stack overflow cannot be recovered, so text that might nest deeply goes to the
// slower standard one, which stops at 10,000 levels.
func validJSON(s string) bool {
	const deep = 10_000
	if len(s) > deep && strings.Count(s, "[")+strings.Count(s, "{") > deep {
		return json.Valid([]byte(s))
	}
	return gjson.Valid(s)
}

// members visits each member of an object, in one walk.
func members(object gjson.Result, visit func(key string, v gjson.Result)) {
	if !object.IsObject() {
		return
	}
	object.ForEach(func(key, v gjson.Result) bool {
		visit(key.Str, v)
		return true
	})
}

// elements visits each element of an array.
func elements(array gjson.Result, visit func(v gjson.Result)) {
	if !array.IsArray() {
		return
	}
	array.ForEach(func(_, v gjson.Result) bool {
		visit(v)
		return true
	})
}

// count reads a number of tokens, within bounds that no sum can overflow.
func count(v gjson.Result) int { return int(min(max(v.Float(), 0), 1<<29)) }

// plainText joins the text of a string or of a list of blocks, and counts its images.
func plainText(content gjson.Result) (text string, images int) {
	if !content.IsArray() {
		return content.Str, 0
	}
	var parts []string
	elements(content, func(block gjson.Result) {
		members(block, func(key string, v gjson.Result) {
			switch {
			case key == "text":
				parts = append(parts, v.Str)
			case key == "type" && strings.HasSuffix(v.Str, "image"):
				images++
			}
		})
	})
	return strings.Join(parts, "\n"), images
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}
