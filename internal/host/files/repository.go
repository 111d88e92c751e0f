package files

import (
	"path/filepath"

	"sessionhealth/internal/plumbing/repo"
)

// A Position is where a folder lies in a git repository. The hosts decide by it which of a
// project's files apply to a session. Links are resolved in all three paths.
type Position struct {
	Folder string
	// Checkout is the top of the working tree that holds the folder, and Main that of the
	// repository's main checkout. They differ in a worktree, and are empty outside a repository.
	Checkout, Main string
}

// Position places the project's folder.
func (m *Machine) Position() Position {
	// To the hosts, a repository at the home folder is one like any other.
	place := repo.Resolve(m.Dirs.Project, "")
	if !place.IsRepository() {
		return Position{Folder: place.Folder}
	}
	return Position{place.Folder, place.Checkout, place.Main}
}

// Upwards lists the folder and each one above it.
func (p Position) Upwards() (dirs []string) {
	for dir := p.Folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// AtTop reports whether the folder is the top of a repository's main checkout.
func (p Position) AtTop() bool { return p.Folder == p.Main }

// In returns the machine with another folder as its project.
func (m *Machine) In(folder string) *Machine {
	other := *m
	other.Dirs.Project = folder
	return &other
}
