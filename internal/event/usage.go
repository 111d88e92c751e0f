package event

import "cmp"

// Usage is what the host reported about a reply and its model. Zero means not reported.
type Usage struct {
	Input, CacheRead, CacheCreation, Output int

	// Host names the host that reported it.
	Host  string
	Model string
	// Requested is the model as it was asked for, which alone keeps a [1m] suffix.
	Requested string
	Window    int
	// CompactAt is the context size at which the host compacts by itself.
	CompactAt int

	// Request identifies the billed request, for a host whose replies have no ids.
	Request uint64
	// CacheCreation1h is the part of CacheCreation that was cached for an hour.
	CacheCreation1h int
	// Searches counts the web searches that the API ran.
	Searches int
	// Speed holds for later replies too, until one gives its own.
	Speed Speed
	// Regional is set if the request was kept in one country, which costs more.
	Regional bool
	// Missed is the API's own reason why its cache did not serve the request.
	Missed Missed
	// Also is a further request that was billed with the reply, such as one to an advisor model.
	// It says nothing of the context.
	Also *Usage
}

// Context returns the size of the context that the reply was given.
func (u *Usage) Context() int { return u.Input + u.CacheRead + u.CacheCreation }

// Speed says how a request was served.
type Speed uint8

// The speeds.
const (
	SpeedStandard Speed = iota + 1
	SpeedFast
)

// Missed is a reason for a cache miss.
type Missed uint8

// The reasons.
const (
	MissedForTools Missed = iota + 1
	MissedForOther
)

// Figures are the host's own accounts of a session. Zero means not reported.
type Figures struct {
	// NanoUSD is what the session has cost so far, in billionths of a dollar.
	NanoUSD int64
	// CacheExpires is in Unix seconds.
	CacheExpires int64
	// CacheWarm and CacheCold are for a host that says how the cache stands, but not until when.
	CacheWarm, CacheCold bool
	Allowances           Bucket
}

// Bucket is a group of usage limits that the host reports together. An account may have several.
type Bucket struct {
	// Name is empty for the account's main bucket. ForModel is set if it is the name of the one
	// model that the bucket limits.
	Name     string
	ForModel bool
	Windows  [2]Allowance
}

// Known reports whether the bucket has any limit.
func (b *Bucket) Known() bool { return b.Windows[0].Known || b.Windows[1].Known }

// Allowance says how much of a subscription's usage limit is used.
type Allowance struct {
	Known bool
	// Hundredths counts hundredths of a percent.
	Hundredths int
	// ResetsAt is in Unix seconds.
	ResetsAt int64
	// Minutes is the length of its window, or 0 if the host does not say.
	Minutes int
}

// The usual lengths of a window, in minutes.
const (
	FiveHours = 5 * 60
	SevenDays = 7 * 24 * 60
)

// Loaded says what is in the text that a host put in the context by itself.
type Loaded struct {
	Parts []Part
}

// Part is one file, server or skill in such a text.
type Part struct {
	Kind string
	// Name is a file's path, a skill's name, or a server's name as its tools' names spell it.
	Name  string
	Chars int
}

// The kinds of Part. They appear in results, so their spelling is fixed.
const (
	PartSystemPrompt = "system_prompt"
	// PartTools is the host's own tools.
	PartTools        = "tools"
	PartInstructions = "instructions"
	// PartServer is an MCP server's tools or its instructions.
	PartServer = "mcp_server"
	// PartSkill is a skill's entry in the list of skills, and PartSkillText its whole text.
	PartSkill     = "skill"
	PartSkillText = "skill_text"
	// PartFile is a file that was attached to a prompt, or that changed on disk.
	PartFile = "file"
)

// Spent returns what is left of events that are no part of the conversation: their cost.
func Spent(events []Event) (spent []Event) {
	for _, e := range events {
		if e.Kind == KindUsage || e.Kind == KindSpent {
			u := *e.Usage
			u.Request = e.Request()
			spent = append(spent, Event{Kind: KindSpent, Line: e.Line, Time: e.Time, Usage: &u, Inherited: e.Inherited})
		}
	}
	return spent
}

// Request identifies the billed request whose usage the event gives.
func (e *Event) Request() uint64 { return cmp.Or(e.Usage.Request, Hash(e.Reply)) }
