// Package repo says which folders make up one project: a git repository's checkouts, with their
// sub-folders. It reads git's own files, and never runs git.
package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/textfile"
)

const maxLinkSize = 4096

// Place is where a folder lies in its project.
type Place struct {
	// Checkout is the top of the working tree that holds the folder, and Main that of the
	// repository's main checkout. Outside a repository, both are the folder itself.
	Folder, Checkout, Main string
	// Given is the folder as it was named, before its links were resolved.
	Given string
	// gitDir is the folder that all the checkouts share. It is empty outside a repository.
	gitDir string
}

// Resolve places a folder, given as an absolute path.
func Resolve(folder, home string) Place {
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil {
		resolved = folder
	}
	p := locate(resolved, home)
	p.Given = folder
	return p
}

// locate looks for the nearest repository. A repository at the home folder or at the
// root holds settings or a whole system, so the folders in it are projects of their own.
func locate(folder, home string) Place {
	for dir := folder; dir != filepath.Dir(dir) && dir != home; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		info, err := os.Stat(gitDir)
		if err != nil {
			continue
		}
		if dir != folder && Same(dir, home) {
			break
		}
		p := Place{Folder: folder, Checkout: dir, Main: dir, gitDir: gitDir}
		if !info.IsDir() {
			p.followLink(info)
		}
		return p
	}
	return Place{Folder: folder, Checkout: folder, Main: folder}
}

// followLink finds a worktree's repository. The repository must point back, or a .git file that
// came in an archive could claim another project's checkpoints. A submodule is a project of its own.
func (p *Place) followLink(link os.FileInfo) {
	private := readLink(p.gitDir)
	if back, err := os.Stat(readLink(filepath.Join(private, "gitdir"))); err != nil || !os.SameFile(back, link) {
		return
	}
	p.gitDir = filepath.Dir(filepath.Dir(private))
	if p.Main = p.gitDir; strings.HasPrefix(filepath.Base(p.gitDir), ".") { // else it is a bare repository
		p.Main = filepath.Dir(p.gitDir)
	}
}

// readLink returns the path in one of git's link files, or "".
func readLink(file string) string {
	text, _, _ := textfile.Read(file, maxLinkSize)
	path := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:")))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// IsRepository reports whether the project is more than the one folder.
func (p Place) IsRepository() bool { return p.gitDir != "" }

// Checkouts lists the main checkout and each worktree.
func (p Place) Checkouts() []string {
	dirs := []string{p.Main}
	if !p.IsRepository() {
		return dirs
	}
	linked, _ := os.ReadDir(filepath.Join(p.gitDir, "worktrees"))
	for _, entry := range linked {
		link := readLink(filepath.Join(p.gitDir, "worktrees", entry.Name(), "gitdir"))
		// A worktree that was deleted still has its sessions. One that is there must be ours.
		if dir := filepath.Dir(link); link != "" && (!exists(dir) || Same(locate(dir, "").Main, p.Main)) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Downwards lists the folders whose settings apply, from the main checkout to the folder itself.
func (p Place) Downwards() []string {
	dirs := []string{p.Folder}
	for dir := p.Folder; dir != p.Checkout && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	if p.Main != p.Checkout {
		dirs = append(dirs, p.Main)
	}
	slices.Reverse(dirs)
	return dirs
}

// Holds reports whether a folder, which need not exist any more, is part of the project.
func (p Place) Holds(dir string) bool {
	if !p.IsRepository() || !filepath.IsAbs(dir) {
		return dir == p.Given || Same(dir, p.Main)
	}
	// A repository that lies inside another is a project of its own.
	if other := Resolve(dir, ""); other.IsRepository() {
		return Same(other.Main, p.Main)
	}
	return slices.ContainsFunc(p.Checkouts(), func(checkout string) bool { return Within(checkout, dir) })
}

// Within reports whether a path is a folder or lies below it, going by their names alone.
func Within(folder, path string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

// Same reports whether two paths name one folder.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
