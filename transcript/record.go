package transcript

import (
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
	if !strings.HasPrefix(s, "{") {
		return record{}, 0
	}
	size := walk(s, 0, 0, e.set)
	if size < 0 {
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
	r.time, _ = time.Parse(time.RFC3339, e.timestamp)
	decode(&e, &r)
	return r, size
}

func (e *envelope) set(key, raw string) {
	switch key {
	case "type":
		e.kind = parse(raw).Str
	case "subtype":
		e.subtype = parse(raw).Str
	case "uuid":
		e.uuid = parse(raw).Str
	case "timestamp":
		e.timestamp = parse(raw).Str
	case "promptId":
		e.promptID = parse(raw).Str
	case "sessionId":
		e.sessionID = parse(raw).Str
	case "agentId":
		e.agentID = parse(raw).Str
	case "cwd":
		e.cwd = parse(raw).Str
	case "gitBranch":
		e.branch = parse(raw).Str
	case "requestedModel":
		e.requestedModel = parse(raw).Str
	case "toolDenialKind":
		e.denial = parse(raw).Str
	case "isSidechain":
		e.sidechain = raw == "true"
	case "isMeta":
		e.meta = raw == "true"
	case "isCompactSummary":
		e.summary = raw == "true"
	case "message":
		e.message = parse(raw)
	case "attachment":
		e.attachment = parse(raw)
	case "rendered":
		e.rendered = parse(raw)
	case "origin":
		e.origin = parse(raw)
	case "compactMetadata":
		e.compaction = parse(raw)
	case "payload":
		e.payload = parse(raw)
	}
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
