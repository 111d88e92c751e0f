// Package version says which build of session-health this is.
package version

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

// String returns the module version that Go stamped into the binary: the tag for a release,
// a pseudo-version for any other commit, and "devel" for a build outside version control.
func String() string {
	version, _ := current()
	return version
}

// Build is a text that differs between any two builds that may read a transcript differently.
func Build() string {
	_, build := current()
	return build
}

// current finds both at once. A server asks for its version as it starts, which is before a
// later build can have replaced its file.
var current = sync.OnceValues(func() (version, build string) {
	version = "devel"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	return version, buildOf(version, os.Executable)
})

// buildOf adds the program's size and date to a version that names no commit. A digest of the
// program would cost a hook more than all its other work.
func buildOf(version string, executable func() (string, error)) string {
	if version != "devel" && !strings.HasSuffix(version, "+dirty") {
		return version
	}
	path, _ := executable()
	info, err := os.Stat(path)
	if err != nil {
		return version
	}
	return fmt.Sprintf("%s %d %d", version, info.Size(), info.ModTime().UnixNano())
}
