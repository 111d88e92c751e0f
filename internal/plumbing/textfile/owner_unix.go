//go:build unix

package textfile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives f the owner and group of another file.
func copyOwner(f *os.File, other fs.FileInfo) error {
	own, err := f.Stat()
	if err != nil {
		return err
	}
	have, want := own.Sys().(*syscall.Stat_t), other.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return f.Chown(int(want.Uid), int(want.Gid))
}

func hasOtherNames(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }
