package claude

import (
	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

// Link implements host.Host. No line marks a rewind: the next prompt just has the same parent as
// the one that the person went back to.
func (Host) Link(o jsonl.Object) (l host.Link) {
	var kind, session, about string
	var message jsonl.Value
	var aside, compaction, summary bool
	for key, m := range o.Members() {
		switch key {
		case "uuid":
			l.ID = event.Hash(m.Raw())
		case "parentUuid":
			if m.Raw() != "null" {
				l.Parent = event.Hash(m.Raw())
			} else if l.Parent == 0 {
				l.Parent = host.Root
			}
		case "logicalParentUuid":
			l.Parent = event.Hash(m.Raw())
		case "type":
			kind = m.Raw()
		case "subtype":
			compaction = m.Raw() == `"compact_boundary"`
		case "message":
			message = m
		case "compactMetadata":
			about = m.Raw()
		case "sessionId":
			session = m.Raw()
		case "isMeta":
			aside = m.Raw() == "true"
		case "isCompactSummary":
			summary = m.Raw() == "true"
		case "isSidechain":
			if m.Raw() == "true" {
				return host.Link{}
			}
		}
	}
	switch {
	case l.ID == 0:
		return host.Link{}
	case compaction:
		// Only /compact can be the first line after a rewind. "Summarize from here" also follows an
		// earlier line, but keeps what came after that.
		isCommand := gjson.Get(about, "trigger").Str == "manual" && !gjson.Get(about, "messagesSummarized").Exists()
		if l.Kind = host.LinkCompaction; !isCommand || l.Parent == host.Root {
			l.Parent = 0
		}
	case kind == `"assistant"`:
		l.Kind = host.LinkReply
	case kind != `"user"`, aside:
		l.Kind = host.LinkAside
	case summary, hasResult(message):
		l.Kind = host.LinkResult
	default:
		l.Kind, l.Session = host.LinkPrompt, event.Hash(session)
	}
	return l
}

func hasResult(message jsonl.Value) bool {
	for block := range message.Member("content").Elements() {
		if block.Member("tool_use_id").Exists() {
			return true
		}
	}
	return false
}
