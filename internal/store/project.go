package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/repo"
)

// project returns the project's real path, so that a link to it is the same project.
func (s *Store) project() string {
	if resolved, err := filepath.EvalSymlinks(s.Dirs.Project); err == nil {
		return resolved
	}
	return s.Dirs.Project
}

func (s *Store) projectFile(elements ...string) string { return s.fileOf(s.project(), elements...) }

func (s *Store) fileOf(project string, elements ...string) string {
	dir := fmt.Sprintf("%s-%016x", plainName(filepath.Base(project)), event.Hash(project))
	return filepath.Join(s.Dirs.State, "projects", dir, filepath.Join(elements...))
}

func (s *Store) place() repo.Place {
	return repo.Resolve(cmp.Or(s.Dirs.Folder, s.Dirs.Project), s.Dirs.Home)
}

// owns reports whether what was stored under a project's name is this project's. The first release
// took each worktree and sub-folder for a project of its own.
func (s *Store) owns(name string) bool {
	return name == s.project() || name != "" && s.place().Holds(name)
}

// nearbyFolders lists the project's other folders that can be found without a search.
func (s *Store) nearbyFolders() []string {
	place := s.place()
	return s.otherThanProject(slices.Concat(place.Downwards(), place.Checkouts()))
}

// FormerFolders lists the folders that the first release may have kept this project's data under.
func (s *Store) FormerFolders() []string {
	if !s.place().IsRepository() {
		return nil
	}
	// No new ones arise, so the ledgers need reading only once.
	var named []string
	cache := s.cacheFile("folders", s.project())
	if _, ok := readCache(cache, &named); !ok {
		for _, l := range s.Ledgers().All(false) {
			named = append(named, l.Project)
		}
		named = s.otherThanProject(named)
		_ = writeCache(cache, s.project(), &named) // without it, the next call reads them again
	}
	return s.otherThanProject(append(s.nearbyFolders(), named...))
}

func (s *Store) otherThanProject(folders []string) []string {
	project := s.project()
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(dir string) bool { return dir == project })
}

// newestFile returns a file of the project's. If that is missing, it returns the newest one of
// that name which was stored under one of the folders.
func (s *Store) newestFile(folders func() []string, elements ...string) string {
	newest := s.projectFile(elements...)
	if _, err := os.Stat(newest); err == nil {
		return newest
	}
	var best os.FileInfo
	for _, dir := range folders() {
		path := s.fileOf(dir, elements...)
		if info, err := os.Stat(path); err == nil && (best == nil || info.ModTime().After(best.ModTime())) {
			newest, best = path, info
		}
	}
	return newest
}
