package host

import (
	"cmp"
	"context"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/config"
	"sessionhealth/internal/event"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/jsonl"
	"sessionhealth/internal/plumbing/repo"
)

// Host is one coding agent's client.
type Host interface {
	// Name is the host's name in flags and results, and Title its name in a sentence.
	Name() string
	Title() string

	// Decode fills r from one object of a transcript, and reports false if the host writes no
	// such line. It runs on several goroutines at once, and sees no other line.
	Decode(o jsonl.Object, r *Record) bool
	// Link says where the line stands in the conversation. It is called like Decode, and must be
	// much quicker.
	Link(o jsonl.Object) Link

	// Home returns the folder in which the host keeps its files.
	Home(env Env) string
	// Sessions lists the transcripts that may be a project's, or all if project is empty. It
	// opens none. InProject, which may, says whether one of them really is a session of that
	// project, or of any if its Main is empty. A subagent is no session.
	Sessions(env Env, project string) []Entry
	InProject(path string, project repo.Place) bool
	// Find returns the transcript of a session, or of its subagent, wherever it now is.
	Find(env Env, sessionID, agentID string) (path string, found bool)
	// Folders returns the folders that hold a project's transcripts and no other's.
	Folders(env Env, project string) []string
	// SessionID returns the id in a transcript's file name, if the host names its files so.
	SessionID(path string) (id string, ok bool)

	// Caller finds the transcript of the session that sent an MCP request, from its _meta. It
	// may wait for the call to be written there, which also makes the tokens current.
	Caller(ctx context.Context, env Env, meta gjson.Result) (path string, found bool)
	// Current finds the session that this process was started from. If the entry has an ID, the
	// host vouches for the session, whose transcript may not exist yet.
	Current(env Env) (Entry, bool)

	// DecodeHook reads the input of a hook or a status line, and reports false if it is another host's.
	DecodeHook(o jsonl.Object) (event.HookInput, bool)
	// EncodeAnswer returns what a hook must print.
	EncodeAnswer(hookEvent string, a Answer) []byte

	// Setup installs session-health into the host.
	Setup() files.Setup
}

// Gater is a host whose hooks can put a compaction off.
type Gater interface {
	// FlushTime is how long the host takes to write out the lines that it holds.
	FlushTime() time.Duration
}

// TerminalNamer is a host that tells its hooks which running client they belong to.
type TerminalNamer interface {
	// Terminal returns a name that stays the same when the person clears the session, or "".
	Terminal(env Env) string
}

// Env is where a host looks for its files and its variables.
type Env struct {
	config.Dirs
	Getenv func(string) string
}

// Place locates a project's folder. It is the zero Place if project is empty.
func (env Env) Place(project string) repo.Place {
	switch project {
	case "":
		return repo.Place{}
	case env.Project: // a bare repository can only be found from one of its worktrees
		project = cmp.Or(env.Folder, project)
	}
	return repo.Resolve(project, env.Home)
}
