package repo

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// layOut writes the files by which git ties checkouts together, and returns a function that makes
// a name among them absolute.
func layOut(t *testing.T) func(string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string) string { return filepath.Join(root, name) }
	for name, content := range map[string]string{
		"home/.git/HEAD":       "",
		"home/notes/todo":      "",
		"shop/.git/HEAD":       "",
		"shop/web/src/main.go": "",

		"beside/.git":                       "gitdir: " + at("shop/.git/worktrees/beside") + "\r\n",
		"beside/web/main.go":                "",
		"shop/.git/worktrees/beside/gitdir": at("beside/.git") + "\n",
		"shop/.git/worktrees/gone/gitdir":   at("gone/.git") + "\n",
		"shop/.git/worktrees/reused/gitdir": at("reused/.git") + "\n",
		"reused/.git/HEAD":                  "",

		"shop/nested/.git/HEAD":      "",
		"shop/lib/.git":              "gitdir: ../.git/modules/lib\n",
		"shop/.git/modules/lib/HEAD": "",
		"unpacked/.git":              "gitdir: " + at("shop/.git/worktrees/beside") + "\n",

		"work/.git":                      "gitdir: ../bare.git/worktrees/work\n",
		"bare.git/worktrees/work/gitdir": "../../../work/.git\n",
	} {
		if err := os.MkdirAll(filepath.Dir(at(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(at(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return at
}

func TestWhichProjectAFolderBelongsTo(t *testing.T) {
	at := layOut(t)
	for _, c := range []struct{ why, folder, checkout, main string }{
		{"a sub-folder", "shop/web/src", "shop", "shop"},
		{"a worktree", "beside/web", "beside", "shop"},
		{"a worktree of a bare repository, with relative links", "work", "work", "bare.git"},
		{"a repository inside another", "shop/nested", "shop/nested", "shop/nested"},
		{"a submodule", "shop/lib", "shop/lib", "shop/lib"},
		{"a link that the repository does not return", "unpacked", "unpacked", "unpacked"},
		{"below a repository of dotfiles", "home/notes", "home/notes", "home/notes"},
	} {
		if p := Resolve(at(c.folder), at("home")); p.Checkout != at(c.checkout) || p.Main != at(c.main) {
			t.Errorf("%s: got %+v, want %s of %s", c.why, p, c.checkout, c.main)
		}
	}
}

func TestAHomeThatIsNamedThroughALinkIsStillNoProject(t *testing.T) {
	at := layOut(t)
	if err := os.Symlink(at("home"), at("link")); err != nil {
		t.Skip(err)
	}
	if p := Resolve(at("link/notes"), at("link")); p.IsRepository() || p.Main != at("home/notes") || !p.Holds(at("link/notes")) {
		t.Errorf("got %+v", p)
	}
}

func TestWhatAProjectHolds(t *testing.T) {
	at := layOut(t)
	shop := Resolve(at("beside/web"), at("home"))
	for folder, want := range map[string]bool{
		"shop": true, "shop/deleted/since": true, "beside": true, "gone/web": true,
		"reused": false, "shop/nested": false, "shop/lib": false, "shop-old": false, "unpacked": false,
	} {
		if shop.Holds(at(folder)) != want {
			t.Errorf("holds %s: %v", folder, !want)
		}
	}
	if got, want := shop.Checkouts(), []string{at("shop"), at("beside"), at("gone")}; !slices.Equal(got, want) {
		t.Errorf("the checkouts are %q, want %q", got, want)
	}
	if got, want := shop.Downwards(), []string{at("shop"), at("beside"), at("beside/web")}; !slices.Equal(got, want) {
		t.Errorf("settings come from %q, want %q", got, want)
	}
}
