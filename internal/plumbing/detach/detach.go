// Package detach starts a process that outlives this one, and holds none of its pipes: a host waits
// for a hook until every copy of the hook's output is closed.
package detach

import (
	"errors"
	"os"
	"os/exec"
)

// Start starts cmd in a session of its own, with input as its standard input. The caller may wait
// for it, but need not.
func Start(cmd *exec.Cmd, input []byte) error {
	// A pipe would hold only so much, and lose the rest when this process exits.
	file, err := inputFile()
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteAt(input, 0); err != nil {
		return err
	}
	cmd.Stdin, cmd.SysProcAttr = file, apart()
	return cmd.Start()
}

// Self returns the command that runs this program with other arguments.
func Self(args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, errors.Join(errors.New("cannot find this program's own file"), err)
	}
	return exec.Command(program, args...), nil
}
