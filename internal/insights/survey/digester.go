package survey

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/insights/digest"
	"sessionhealth/internal/reader"
	"sessionhealth/internal/source"
	"sessionhealth/internal/store"
)

const (
	// worthSharing is the size from which one transcript is read on several cores.
	worthSharing = 64 << 20
	// spareWorkers keep the cores busy while others wait for the disk.
	spareWorkers = 2
	// mostUnpacked is how many compressed transcripts are read at once, as each needs a decoder's memory.
	mostUnpacked = 2
)

// digester brings the digests of many transcripts up to date, on every core.
type digester struct {
	*Survey
	// shape is equal for settings that give the same digests.
	shape     string
	unpacking chan struct{}

	mu          sync.Mutex
	transcripts map[string]*digested
	done, total int64
	cacheFault  error
}

// digested is one transcript's digest, or the reason why it has none.
type digested struct {
	store.Digested
	// subagents are the paths of its subagents' transcripts.
	subagents []string
	err       error
}

func (v *Survey) newDigester() *digester {
	s := v.Settings
	return &digester{
		Survey: v, shape: fmt.Sprint(s.Values(), s.Disabled, s.Prices), unpacking: make(chan struct{}, mostUnpacked), transcripts: map[string]*digested{},
	}
}

func (v *Survey) finder() source.Finder { return source.Finder{Env: v.Env, Sizes: v.Store.Sizes()} }

// digestAll also reads the transcripts of the entries' subagents.
func (d *digester) digestAll(ctx context.Context, entries []host.Entry) {
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry.Path)
	}
	d.digestEach(ctx, paths, false)
	byHost := map[string][]host.Entry{}
	for _, entry := range entries {
		if t := d.transcripts[entry.Path]; t.err == nil {
			byHost[t.Cursor.Host] = append(byHost[t.Cursor.Host], entry)
		}
	}
	var subagents []string
	for name, sessions := range byHost {
		subagentsOf := d.subagentFinder(hosts.Named(name), sessions)
		for _, session := range sessions {
			t := d.transcripts[session.Path]
			for _, subagent := range subagentsOf(session) {
				t.subagents, subagents = append(t.subagents, subagent.Path), append(subagents, subagent.Path)
			}
		}
	}
	d.digestEach(ctx, slices.DeleteFunc(subagents, func(path string) bool { return d.transcripts[path] != nil }), true)
}

func (d *digester) subagentFinder(h host.Host, sessions []host.Entry) func(host.Entry) []host.Entry {
	switch h := h.(type) {
	case host.Filer:
		found := h.SubagentsOfAll(d.Env, sessions)
		return func(session host.Entry) []host.Entry { return found[session.ID] }
	case host.Delegator:
		return func(session host.Entry) []host.Entry { return h.Subagents(d.Env, session.Path) }
	}
	return func(host.Entry) []host.Entry { return nil }
}

// digestEach looks for no trouble in the transcripts of subagents, as only the person's own is counted.
func (d *digester) digestEach(ctx context.Context, paths []string, ofSubagents bool) {
	type job struct {
		path string
		info os.FileInfo
		*digested
	}
	var list []job
	for _, path := range paths {
		t := &digested{}
		d.transcripts[path] = t
		var info os.FileInfo
		if info, t.err = os.Stat(path); t.err == nil {
			d.total += info.Size()
			list = append(list, job{path, info, t})
		}
	}
	// The largest go first, so that no core is left with one at the end.
	slices.SortStableFunc(list, func(a, b job) int { return cmp.Compare(b.info.Size(), a.info.Size()) })
	jobs := make(chan job, len(list))
	for _, j := range list {
		jobs <- j
	}
	close(jobs)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) + spareWorkers {
		workers.Go(func() {
			for j := range jobs {
				j.Digested, j.err = d.digestOne(ctx, j.path, j.info, ofSubagents)
				// Only the digest is held, so that memory does not grow with every session's state.
				c := j.Cursor
				j.Rest, j.Cursor = nil, reader.Cursor{Host: c.Host, SessionID: c.SessionID, Cwd: c.Cwd, Skipped: c.Skipped}
			}
		})
	}
	workers.Wait()
}

func (d *digester) digestOne(ctx context.Context, path string, info os.FileInfo, ofSubagent bool) (_ store.Digested, err error) {
	var counted int64
	advance := func(offset int64) {
		offset = max(min(offset, info.Size()), counted)
		d.report(offset - counted)
		counted = offset
	}
	defer advance(info.Size())
	// One transcript that trips a rule must not cost the person all the others.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while reading %s: %v", path, cause)
		}
	}()
	shape := d.shape
	if ofSubagent {
		shape += " subagent"
	}
	t, found := d.Store.Digests().Load(path, shape)
	if found && t.Size == info.Size() && t.Modified == info.ModTime().UnixNano() {
		return *t, nil
	}
	if strings.HasSuffix(path, host.Compressed) {
		d.unpacking <- struct{}{}
		defer func() { <-d.unpacking }()
	}
	ref := source.Ref{TranscriptPath: path, MayBeNew: info.Size() == 0}
	err = d.finder().Read(&ref, &t.Cursor, func(file *reader.File) (err error) {
		var builder *digest.Builder
		if found && t.Fingerprint == file.Fingerprint(t.Cursor.Offset) {
			builder = digest.Resume(d.Settings, t.Digest, t.Rest)
		}
		if builder == nil {
			builder, t.Cursor = digest.NewBuilder(d.Settings), reader.Cursor{}
		}
		builder.NoTrouble = ofSubagent
		if file.Size()-t.Cursor.Offset < worthSharing {
			file.Lend()
		}
		err = file.Follow(ctx, &t.Cursor, reader.Reporting(&t.Cursor, advance, builder.Fold))
		if err == nil {
			t.Fingerprint = file.Fingerprint(t.Cursor.Offset)
			t.Digest, t.Rest, err = builder.Finish()
		}
		return err
	})
	if err != nil || len(t.Turns) == 0 { // it has none if it was deleted just now
		return store.Digested{}, cmp.Or(err, fs.ErrNotExist)
	}
	t.Size, t.Modified = info.Size(), info.ModTime().UnixNano()
	if err := d.Store.Digests().Save(path, shape, t); err != nil {
		d.mu.Lock()
		d.cacheFault = err
		d.mu.Unlock()
	}
	return *t, nil
}

func (d *digester) report(bytes int64) {
	if d.Progress != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.done += bytes
		d.Progress(d.done, d.total)
	}
}
