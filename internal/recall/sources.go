package recall

import (
	"bytes"
	"context"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/plumbing/version"
	"sessionhealth/internal/reader"
)

// savedLimit is how much of one saved output is indexed.
const savedLimit = 8 << 20

// A source is a file that passages were taken from, with a checksum of its first Size bytes. Hosts
// only append, so any other change is the person's, who may be taking something out.
type source struct {
	Path           string
	Size, Modified int64
	Sum            uint32
}

// refresh reports whether the file still starts as it did, and if so takes in what was appended.
// With trusting set, a file of the same size and time is not read.
func (s *source) refresh(trusting bool) (intact bool) {
	f, size, err := textfile.Open(s.Path)
	if err != nil {
		return false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || size < s.Size {
		return false
	}
	modified := info.ModTime().UnixNano()
	if trusting && size == s.Size && modified == s.Modified {
		return true
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, f, s.Size); err != nil || sum.Sum32() != s.Sum {
		return false
	}
	added, err := io.Copy(sum, f)
	s.Size, s.Modified, s.Sum = s.Size+added, modified, sum.Sum32()
	return err == nil
}

func sourcesOf(paths ...string) (sources []source) {
	for _, path := range paths {
		s := source{Path: path}
		s.refresh(false) // a file that cannot be read will not count as intact
		sources = append(sources, s)
	}
	return sources
}

// intact reports whether this build would read the same from the session's files, as far as the index has.
func (p *place) intact(file *reader.File, trusting bool) bool {
	if p.Build != version.String() || p.Fingerprint != file.Fingerprint(p.Cursor.Offset) {
		return false
	}
	for _, sources := range [][]source{p.Files, p.Outputs} {
		for i := range sources {
			if !sources[i].refresh(trusting) {
				return false
			}
		}
	}
	return true
}

// stands reports whether all that the index holds of a session is still part of it: nothing was
// deleted, overwritten or rewound. It spoils the session's cursor.
func (s *indexedSession) stands(ctx context.Context) bool {
	file, err := reader.Open(s.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	if !s.intact(file, false) {
		return false
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return file.Follow(ctx, &s.Cursor, func(e *event.Event) {
		if e.Kind == event.KindRestart {
			stop()
		}
	}) == nil && ctx.Err() == nil
}

// withSavedOutput returns an event with the whole of the output that it only has a preview of. An
// output can name any file, so only a plain one in the session's own folder is read.
func (s *indexedSession) withSavedOutput(e *event.Event) *event.Event {
	if e.Result == nil || e.Result.Saved == nil {
		return e
	}
	saved, whole := e.Result.Saved, *e
	if saved.Start != "" {
		whole.Text = saved.Start
	}
	if saver, saves := hosts.Named(s.Cursor.Host).(host.OutputSaver); saves && filepath.IsLocal(saved.Name) {
		path := filepath.Join(saver.SavedOutputs(s.Path), saved.Name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			before := sourcesOf(path)
			if text := readOutput(path); text != "" {
				whole.Text, s.Outputs = text, append(s.Outputs, before...)
			}
		}
	}
	return &whole
}

func readOutput(path string) string {
	f, size, err := textfile.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, savedLimit))
	if size > savedLimit { // half of a secret would not be known for one
		data = data[:bytes.LastIndexAny(data, " \n")+1]
	}
	if filepath.Ext(path) == ".json" { // an MCP tool's blocks
		if text, _ := host.PlainText(gjson.ParseBytes(data)); text != "" {
			return text
		}
	}
	return string(data)
}
