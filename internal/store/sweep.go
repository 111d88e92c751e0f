package store

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/plumbing/version"
)

const (
	day = 24 * time.Hour
	// tempLife is far longer than any write takes.
	tempLife = time.Hour
	// sweepBudget bounds each half of a sweep, which runs inside a hook.
	sweepBudget = 100 * time.Millisecond
)

// Sweep deletes the caches of transcripts that are gone or long unused, those of other builds, and
// the temporary files of writers that were killed. It works once a day, and starts SweepIndex then.
func (s *Store) Sweep(now time.Time) {
	stamp := filepath.Join(s.Dirs.State, "swept")
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()).Abs() < day {
		return
	}
	caches := pathsIn(s.cacheDir())
	if len(caches) == 0 || touch(stamp, now) != nil {
		return
	}
	if _, err := os.Stat(filepath.Join(s.Dirs.State, indexName)); err == nil && SweepIndex != nil {
		SweepIndex()
	}
	within(sweepBudget, caches, func(path string) {
		if info, err := os.Lstat(path); err == nil {
			if age := now.Sub(info.ModTime()); age > cacheLife || isObsolete(path, age) {
				_ = os.Remove(path)
			}
		}
	})
	clearIn := func(dir string) { clearTemporary(dir, now.Add(-tempLife)) }
	for _, dir := range []string{
		s.cacheDir(), s.Dirs.Notes, filepath.Join(s.Dirs.State, "receipts"), filepath.Join(s.Dirs.State, "bin"),
		s.Dirs.Home, s.Dirs.Claude, s.Dirs.Codex, s.Dirs.Project, filepath.Join(s.Dirs.Project, ".claude"),
	} {
		clearIn(dir)
	}
	dirs := pathsIn(filepath.Join(s.Dirs.State, "sessions"))
	for _, project := range pathsIn(filepath.Join(s.Dirs.State, "projects")) {
		dirs = append(dirs, project, filepath.Join(project, "threads"))
	}
	within(sweepBudget, dirs, clearIn)
}

// within visits as many paths as it has time for. It starts anywhere, so that each gets its turn.
func within(budget time.Duration, paths []string, visit func(string)) {
	deadline, start := time.Now().Add(budget), rand.IntN(len(paths)+1)
	const atLeast = 100
	for i := 0; i < len(paths) && (i < atLeast || time.Now().Before(deadline)); i++ {
		visit(paths[(start+i)%len(paths)])
	}
}

func pathsIn(dir string) (paths []string) {
	if !filepath.IsAbs(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, dir+string(filepath.Separator)+entry.Name())
	}
	return paths
}

// clearTemporary deletes our temporary files in a folder that were last written before a time.
func clearTemporary(dir string, before time.Time) {
	for _, path := range pathsIn(dir) {
		if !strings.HasSuffix(path, textfile.TempSuffix) {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.ModTime().Before(before) {
			_ = os.Remove(path)
		}
	}
}

func isObsolete(cache string, age time.Duration) bool {
	if filepath.Ext(cache) != cacheSuffix {
		return age > day
	}
	file, _, err := textfile.Open(cache)
	if err != nil {
		return age > day
	}
	defer file.Close()
	head, _ := readHead(file)
	build, transcriptPath, _ := cutCache(head)
	if build != version.Build() && build != anyBuild {
		return true
	}
	_, err = os.Stat(transcriptPath)
	return age > day && textfile.Missing(err)
}
