package codex

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host"
	"sessionhealth/internal/plumbing/jsonl"
)

// Link implements host.Host. Older clients stay in one file when the person goes back, and write
// how many turns were dropped.
func (Host) Link(o jsonl.Object) host.Link {
	if o.Member("type").Text() != "event_msg" {
		return host.Link{}
	}
	switch p := o.Get("payload"); p.Get("type").Str {
	case "task_started":
		return host.Link{Kind: host.LinkTurn}
	case "user_message":
		return host.Link{Kind: host.LinkPrompt}
	case "item_completed":
		if p.Get("item.type").Str == "UserMessage" {
			return host.Link{Kind: host.LinkPrompt}
		}
	case "thread_rolled_back":
		return host.Link{Kind: host.LinkRollback, Turns: host.Count(p.Get("num_turns"))}
	}
	return host.Link{}
}

// Base implements host.Continuer. Newer clients start a new rollout at a revert or a fork.
func (h Host) Base(path string, head func(size int) []byte) (host.Base, bool) {
	if !isRollout(path) {
		return host.Base{}, false
	}
	first, _, _ := bytes.Cut(head(metaSize), []byte("\n"))
	if !bytes.Contains(first, []byte(`"history_base":{`)) && !bytes.Contains(first, []byte(`"history_base": {`)) {
		return host.Base{}, false
	}
	pointer := gjson.GetBytes(first, "payload.history_base")
	base := host.Base{Path: findRollout(path, pointer.Get("thread_id").Str), End: pointer.Get("end_byte_offset").Int()}
	thread, _ := h.SessionID(base.Path)
	base.Own = thread == gjson.GetBytes(first, "payload.id").Str
	return base, true
}

// findRollout returns the file with a rollout's id, which ends its name, in the home that holds
// another rollout. A hook calls this, so it looks first where the id's own date points.
func findRollout(near, id string) string {
	if !host.IsUUID(id) {
		return ""
	}
	dir := filepath.Dir(near)
	home := filepath.Dir(dir)
	if filepath.Base(dir) != archiveFolder {
		home = filepath.Join(dir, "..", "..", "..", "..")
	}
	dirs := []string{dir}
	if ms, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64); err == nil {
		for _, days := range []int{0, -1, 1} { // the folders are named in local time
			dirs = append(dirs, filepath.Join(home, liveFolder, time.UnixMilli(ms).UTC().AddDate(0, 0, days).Format("2006/01/02")))
		}
	}
	isIt := func(name string) bool { return isRollout(name) && strings.HasSuffix(host.Stem(name), id) }
	for _, dir := range append(dirs, filepath.Join(home, archiveFolder)) {
		if path, found := host.FindIn(dir, isIt); found {
			return path
		}
	}
	for _, e := range host.ListTree(filepath.Join(home, liveFolder)) {
		if isIt(e.Path) {
			return e.Path
		}
	}
	return ""
}
