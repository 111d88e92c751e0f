//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tidwall/gjson"
)

// TestARelease builds the working tree in each way that a stranger would get it.
func TestARelease(t *testing.T) {
	goreleaser := need(t, "SESSION_HEALTH_GORELEASER")
	w := newWorld(t)
	tree, err := filepath.Abs("..")
	w.must(err)
	repository, clone := filepath.Join(w.root, "repository.git"), filepath.Join(w.root, "clone")
	w.succeed(w.command("git", "init", "--quiet", "--bare", repository))
	for _, args := range [][]string{{"add", "--all"}, {"-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message=Snapshot"}} {
		w.succeed(w.command("git", append([]string{"-C", tree, "--git-dir", repository, "--work-tree", tree}, args...)...))
	}
	w.succeed(w.command("git", "clone", "--quiet", "file://"+repository, clone))
	build := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = clone, append(os.Environ(), "GOBIN="+filepath.Join(w.root, "gobin"), "GOFLAGS=-buildvcs=auto -trimpath")
		w.succeed(cmd)
	}
	build("git", "tag", "--force", "v0.99.0")
	build("go", "install", "./cmd/session-health")
	build(goreleaser, "release", "--clean", "--skip=publish,announce")

	checksums := w.read(filepath.Join(clone, "dist", "checksums.txt"))
	for _, system := range []string{"linux_%s.tar.gz", "darwin_%s.tar.gz", "windows_%s.zip"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name := "session-health_0.99.0_" + fmt.Sprintf(system, arch)
			w.wantAll(checksums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(w.read(filepath.Join(clone, "dist", name)))), name))
		}
	}
	// The npm packages carry the tag too, and npm's names for a platform.
	build("packaging/npm/pack", w.root, "windows/arm64")
	manifest := func(tarball, paths string) string {
		return gjson.Get(w.succeed(w.command("tar", "-xzOf", filepath.Join(w.root, tarball), "package/package.json")), paths+"|@ugly").Raw
	}
	w.wantAll(manifest("session-health-0.99.0.tgz", "optionalDependencies"), `{"session-health-win32-arm64":"0.99.0"}`)
	w.wantAll(manifest("session-health-win32-arm64-0.99.0.tgz", "[os,cpu]"), `[["win32"],["arm64"]]`)

	archive := filepath.Join(clone, "dist", "session-health_0.99.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	w.wantAll(w.succeed(w.command("tar", "-xvzf", archive, "-C", w.root)), "completions/session-health.bash", "completions/_session-health", "LICENSE")
	w.must(os.RemoveAll(clone))

	for _, program := range []string{filepath.Join(w.root, "session-health"), filepath.Join(w.root, "gobin", "session-health")} {
		user := newWorld(t)
		user.must(os.Remove(user.config()))
		user.env = []string{"HOME=" + user.home}
		for command, want := range map[string]string{"--version": "session-health v0.99.0\n", "demo": "CONTEXT WARN", "install": ".mcp.json"} {
			user.wantAll(user.succeed(user.command(program, command)), want)
		}
		user.wantAll(user.succeed(user.command(program, "doctor")), "claude, project scope")
	}
}
