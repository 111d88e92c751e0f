package files

import (
	"errors"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// patience is how long a job waits for a lock, or for a file to stop changing. It outlasts the
// lock of a host that was killed.
const patience = staleAfter + 5*time.Second

// Run lets plan gather the edits of a job, and then makes them. If another program saves one of
// the files meanwhile, it plans again, so plan must write nothing itself.
func (m *Machine) Run(about About, o Options, receipts Receipts, plan func(*Job)) (Outcome, error) {
	c := commit{receipts: receipts, locks: locks{}}
	defer c.tidy(about.Folders)
	answers := map[string]string{}
	for {
		j := &Job{Machine: m, Options: o, files: files{receipts: receipts}, answers: answers}
		plan(j)
		writes, err := j.writes()
		switch {
		case err != nil:
		case o.DryRun:
			for _, w := range writes {
				c.changes = append(c.changes, w.change())
			}
		default:
			err = c.apply(j, writes)
		}
		if !errors.Is(err, textfile.ErrChanged) || time.Now().After(c.deadline) {
			return Outcome{about.Title, o.Scope, c.changes, j.notes, j.steps}, err
		}
	}
}

// A commit writes a job's files. It keeps its locks from one try to the next, so that a busy
// host cannot make every try fail.
type commit struct {
	receipts Receipts
	locks    locks
	deadline time.Time
	changes  []Change
}

func (c *commit) apply(j *Job, writes []write) error {
	if c.deadline.IsZero() { // the first plan may have waited for the person
		c.deadline = time.Now().Add(patience)
	}
	for _, w := range writes {
		for _, path := range w.paths {
			if !slices.Contains(j.locked, path) {
				continue
			}
			if err := c.locks.take(path, c.deadline); err != nil {
				return err
			}
		}
	}
	for _, w := range writes {
		if err := w.Check(); err != nil {
			return w.failed(err)
		}
	}
	for _, w := range writes {
		if err := c.write(w); err != nil {
			return err
		}
	}
	return nil
}

func (c *commit) write(w write) (err error) {
	if w.data == nil {
		err = w.Remove()
	} else {
		err = w.Replace(w.data, w.mode)
	}
	if err != nil {
		return w.failed(err)
	}
	if !slices.ContainsFunc(c.changes, func(earlier Change) bool { return earlier.Path == w.paths[0] }) {
		c.changes = append(c.changes, w.change())
	}
	receipt := w.receipt()
	for _, path := range w.paths {
		err = errors.Join(err, c.receipts.Save(path, receipt))
	}
	return err
}

func (w write) failed(err error) error {
	fix := "make it and its folder writable, and run this again"
	if errors.Is(err, textfile.ErrChanged) {
		fix = "close the program that keeps saving it, and run this again"
	}
	return problem.New("cannot write %s: %w", w.paths[0], err).WithHint("%s", fix)
}

// tidy releases the locks, and then removes those of the named folders that lost their last file.
func (c *commit) tidy(folders []string) {
	c.locks.release()
	for _, change := range c.changes {
		dir := filepath.Dir(change.Path)
		for change.Action == "removed" && slices.Contains(folders, filepath.Base(dir)) && syscall.Rmdir(dir) == nil {
			dir = filepath.Dir(dir)
		}
	}
}
