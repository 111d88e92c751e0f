//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// withNodeOnly returns a world whose PATH has Node, npm and what npm installs globally, and no Go.
func withNodeOnly(t *testing.T) *world {
	w := newWorld(t)
	tools := filepath.Join(w.root, "tools")
	w.must(os.Mkdir(tools, 0o755))
	for _, name := range []string{"node", "npm", "npx", "sh"} {
		path, err := exec.LookPath(name)
		w.must(err)
		w.must(os.Symlink(path, filepath.Join(tools, name)))
	}
	w.env = append(w.env, "PATH="+filepath.Join(w.root, "bin")+":"+tools, "npm_config_prefix="+w.root, "npm_config_offline=true")
	return w
}

func (w *world) shell(line string) *exec.Cmd { return w.command("sh", "-c", line) }

func TestTheNPMPackages(t *testing.T) {
	needOnce(t)
	w := newWorld(t)
	pack := func(args ...string) *exec.Cmd { return exec.Command("../packaging/npm/pack", args...) }
	tarballs := strings.Split(strings.TrimSpace(w.succeed(pack(filepath.Join(w.root, "out"), runtime.GOOS+"/"+runtime.GOARCH))), "\n")
	if len(tarballs) != 2 {
		t.Fatalf("pack wrote %q, want a platform's package and the launcher", tarballs)
	}
	platform, launcher := "'"+tarballs[0]+"'", "'"+tarballs[1]+"'"
	warned := scenario{Args: standardWindow, Turns: []turn{turnOf("one", ours(75_000, "context_pressure", nil)), {Prompt: "two", WaitMs: 200}}}

	t.Run("run nothing and name no address", func(t *testing.T) {
		w := newWorld(t)
		for _, tarball := range tarballs {
			manifest := w.succeed(w.command("tar", "-xzOf", tarball, "package/package.json"))
			w.wantAll(gjson.Get(manifest, "[license,scripts,dependencies,repository,homepage]").Raw, `["MIT"]`)
		}
	})

	t.Run("pack names a mistake", func(t *testing.T) {
		w := newWorld(t)
		for want, args := range map[string][]string{"use Go's names: linux/amd64": {w.path("out"), "linux/x64"}, "folder for the tarballs is missing": {"linux/amd64"}} {
			o := finish(pack(args...))
			if w.wantAll(o.stderr, want); o.status != 1 || len(w.everything(w.project)) > 0 {
				t.Errorf("pack %v exited with %d, and wrote %v", args, o.status, w.everything(w.project))
			}
		}
	})

	t.Run("an install by npx outlives its cache", func(t *testing.T) {
		w := withNodeOnly(t)
		npx := "npx --yes -p " + platform + " -p " + launcher + " session-health "
		w.wantAll(w.succeed(w.shell(npx+"demo")), "CONTEXT WARN", "# Session brief")
		w.succeed(w.shell(npx + "install"))
		w.must(os.RemoveAll(filepath.Join(w.home, ".npm")))
		s := w.claude(warned)
		w.wantTokens(s.answers("main"), 75_000)
		w.wantCount(s.last(), "CONTEXT WARN", 1)
	})

	t.Run("a global install", func(t *testing.T) {
		w := withNodeOnly(t)
		w.succeed(w.shell("npm install --global " + launcher))
		w.wantAll(finish(w.shell("session-health demo")).stderr, "which holds the binary, is not installed", "hint: install session-health-linux-")

		w.succeed(w.shell("npm install --global " + platform + " " + launcher))
		if o := finish(w.shell("session-health check 'no such'")); o.status != 1 || !strings.Contains(o.stderr, "no such") {
			t.Errorf("an error came through as %+v", o)
		}
		w.wantAServerToStopWithItsLauncher()

		// From here on, whatever goes through the launcher fails.
		w.write(filepath.Join(w.root, "lib/node_modules/session-health/launch.js"), "#!/bin/sh\nexit 1\n")
		w.installPlugin()
		w.wantCount(w.claude(scenario{Args: standardWindow, Turns: []turn{turnOf("one", say(75_000, "Done.")), {Prompt: "two", WaitMs: 200}}}).last(), "CONTEXT WARN", 1)
	})
}

func (w *world) wantAServerToStopWithItsLauncher() {
	cmd := w.shell("exec session-health serve")
	stdin, feed, err := os.Pipe()
	w.must(err)
	defer feed.Close()
	cmd.Stdin = stdin
	stdout, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	w.ping(feed, stdout)
	w.must(cmd.Process.Signal(syscall.SIGTERM))
	_, err = io.Copy(io.Discard, stdout) // this returns only once both processes have closed the output
	w.must(errors.Join(err, cmd.Wait()))
}

// ping waits for a running server's answer.
func (w *world) ping(stdin io.Writer, stdout io.Reader) {
	w.Helper()
	_, err := io.WriteString(stdin, `{"jsonrpc":"2.0","id":7,"method":"ping"}`+"\n")
	w.must(err)
	answer, _ := bufio.NewReader(stdout).ReadString('\n')
	w.wantAll(answer, `"id":7`)
}
