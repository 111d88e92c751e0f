package reader

import (
	"slices"

	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/plumbing/jsonl"
)

// maxBases bounds a chain of files, which could also be a ring.
const maxBases = 64

// past says which parts of a transcript come from the files that it continues.
type past struct {
	// ownStart is where the transcript's own file starts. What lies before inherited was paid
	// for by the session that it was forked from.
	ownStart, inherited int64
	// reverted are the ends of the session's earlier files, which were taken back.
	reverted []span
	missing  bool
	paths    []string
}

// Paths returns the transcript's own file, and then those that it continues.
func (f *File) Paths() []string { return f.paths }

// MissesBase reports whether the transcript continues a file that cannot be read.
func (f *File) MissesBase() bool { return f.missing }

func (p *past) startsOwnFile(offset int64) bool { return offset > 0 && offset == p.ownStart }

// joinBases puts the files that a transcript continues in front of it.
func joinBases(lines *jsonl.File, path string, sizes jsonl.Sizes) *past {
	p := &past{paths: []string{path}}
	forked := false
	base, found := baseOf(lines, path)
	for found {
		if len(p.paths) > maxBases || slices.Contains(p.paths, base.Path) {
			p.missing = true
			break
		}
		before, err := jsonl.OpenWith(base.Path, sizes)
		if err != nil {
			p.missing = true
			break
		}
		end := min(max(base.End, 0), before.Size())
		size := end
		if forked = forked || !base.Own; forked {
			p.inherited += size
		} else {
			size = before.Size()
		}
		for i := range p.reverted {
			p.reverted[i].Start += size
			p.reverted[i].End += size
		}
		if end < size {
			p.reverted = append(p.reverted, span{end, size})
		}
		p.ownStart += size
		p.paths = append(p.paths, base.Path)
		base, found = baseOf(before, base.Path)
		lines.Prepend(before, size)
	}
	return p
}

func baseOf(lines *jsonl.File, path string) (host.Base, bool) {
	for _, h := range hosts.All {
		if continuer, ok := h.(host.Continuer); ok {
			if base, found := continuer.Base(path, lines.Head); found {
				return base, true
			}
		}
	}
	return host.Base{}, false
}
