package files

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"

	"sessionhealth/config"
	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// MaxFile is generous because a host may keep a history of every project in its settings.
const MaxFile = 256 << 20

// files gathers a job's edits, so that all are made or, if a file does not parse, none.
type files struct {
	receipts Receipts
	all      []*file
	// locked lists the paths that the host locks, and guards what a write must pass.
	locked []string
	guards []func(*file) error
	// err is the first thing that went wrong.
	err error
}

// A file is one that the job has read, and may change.
type file struct {
	textfile.Snapshot
	// paths are the names by which the job asked for it. Links can make them several.
	paths []string
	mode  fs.FileMode
	// A file is either edited as JSON, or put whole. Content that is nil removes it.
	edit    *JSONEdit
	put     bool
	content []byte
	// wasEmpty is set if a file that is put was there, but empty, before we first wrote it.
	wasEmpty bool
}

// Fail stops the job before anything is written, unless err is nil.
func (f *files) Fail(err error) {
	if f.err == nil && err != nil {
		f.err = problem.New("%w", err).WithHint("fix that file and run this again; nothing was changed")
	}
}

// read reads each file once, whatever name it is asked for by.
func (f *files) read(path string) *file {
	target, err := textfile.Target(path)
	for _, known := range f.all {
		if slices.Contains(known.paths, path) {
			return known
		} else if err == nil && (known.Target == target || SameFile(known.Target, target)) {
			known.paths = append(known.paths, path)
			return known
		}
	}
	snapshot, err := textfile.Take(path, MaxFile)
	f.Fail(err)
	f.all = append(f.all, &file{Snapshot: snapshot, paths: []string{path}, mode: 0o600})
	return f.all[len(f.all)-1]
}

// Open starts to edit a JSON file, which may be missing.
func (f *files) Open(path string) *JSONEdit { return f.open(path, jsonfile.Strict) }

// OpenCommented is Open for a file in which the host allows comments.
func (f *files) OpenCommented(path string) *JSONEdit { return f.open(path, jsonfile.Lenient) }

func (f *files) open(path string, syntax jsonfile.Syntax) *JSONEdit {
	file := f.read(path)
	if file.edit == nil {
		doc, err := jsonfile.Parse(path, file.Data, syntax)
		if f.Fail(err); err != nil {
			doc = jsonfile.New()
		}
		file.edit = &JSONEdit{files: f, path: path, doc: doc, before: doc.Bytes(), existed: file.Data != nil}
	}
	file.edit.wasEmpty = append(file.edit.wasEmpty, f.receipts.Load(path)...)
	return file.edit
}

// Text returns a file's text, which is empty if the file is missing.
func (f *files) Text(path string) (string, textfile.Encoding) {
	text, encoding := textfile.Decode(f.read(path).Data)
	return string(text), encoding
}

// Put replaces a file's content, or removes the file if data is nil.
func (f *files) Put(path string, data []byte) {
	file := f.read(path)
	file.put, file.content = true, data
	file.wasEmpty = file.Data != nil && len(file.Data) == 0 || len(f.receipts.Load(path)) > 0
}

// Lock says that the host locks these files while it saves them, so the job must too.
func (f *files) Lock(paths ...string) { f.locked = append(f.locked, paths...) }

// Confine refuses to write to any of these paths if it leads outside the project, or into .git.
// A repository that was cloned can hold a link to anywhere.
func (j *Job) Confine(paths ...string) { j.ConfineTo(j.Dirs.Project, paths...) }

// ConfineTo is Confine for a host that keeps its files in another folder of the project.
func (j *Job) ConfineTo(root string, paths ...string) {
	j.guard(paths, func(target string) error {
		_, err := config.Confine(root, target)
		return err
	})
}

// KeepApart refuses to write to a path of the project that leads to one of the user's own files.
// It is the looser guard of `uninstall`, which must follow a link that the person made after
// installing, and which only ever takes out what is ours.
func (j *Job) KeepApart(project, user []string) {
	project = slices.DeleteFunc(slices.Clone(project), func(path string) bool { return slices.Contains(user, path) })
	j.guard(project, func(target string) error {
		_, outside := config.Confine(j.Dirs.Project, target)
		if outside != nil && slices.ContainsFunc(user, func(path string) bool { return SameFile(path, target) }) {
			return fmt.Errorf("%w, to a file of the user scope", outside)
		}
		return nil
	})
}

func (f *files) guard(paths []string, check func(target string) error) {
	f.guards = append(f.guards, func(file *file) error {
		i := slices.IndexFunc(file.paths, func(path string) bool { return slices.Contains(paths, path) })
		if i < 0 {
			return nil
		}
		if err := check(file.Target); err != nil {
			return problem.New("will not write %s, %w (%q)", file.paths[i], err, file.Target).
				WithHint("replace the link with a real file or folder, or use --scope user; nothing was changed")
		}
		return nil
	})
}

// writes returns what must be written, or the reason why nothing may be.
func (f *files) writes() (writes []write, err error) {
	for _, file := range f.all {
		w, changed := file.write()
		if !changed {
			continue
		}
		if file.put && file.edit != nil {
			f.Fail(fmt.Errorf("%s and %s are the same file, but must hold different things", file.paths[0], file.paths[len(file.paths)-1]))
		}
		for _, guard := range f.guards {
			if err := guard(file); err != nil {
				return nil, err
			}
		}
		writes = append(writes, w)
	}
	return writes, f.err
}

// A write is a file's new content, or its removal if that is nil.
type write struct {
	*file
	data []byte
}

func (f *file) write() (w write, changed bool) {
	// A link is the person's, so the file that it leads to is emptied and not removed.
	keep := slices.ContainsFunc(f.paths, textfile.IsLink)
	w.file = f
	switch {
	case f.put:
		if w.data = f.content; w.data == nil && (keep || f.wasEmpty) && f.Data != nil {
			w.data = []byte{}
		}
	case f.edit != nil:
		if w.data = f.edit.doc.Bytes(); bytes.Equal(w.data, f.edit.before) {
			return w, false
		}
		if f.edit.heldOnlyOurs() && !keep {
			w.data = nil
		}
	default:
		return w, false
	}
	return w, (w.data == nil) != (f.Data == nil) || !bytes.Equal(w.data, f.Data)
}

// receipt returns what a later uninstall must know of the file.
func (w write) receipt() []string {
	switch {
	case w.edit != nil:
		return w.edit.receipt()
	case w.wasEmpty && len(w.data) > 0:
		return []string{pointer(nil)}
	}
	return nil
}

func (w write) change() Change {
	switch {
	case w.data == nil:
		return Change{w.paths[0], "removed"}
	case w.Data == nil:
		return Change{w.paths[0], "created"}
	}
	return Change{w.paths[0], "updated"}
}
