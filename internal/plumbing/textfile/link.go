package textfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Target returns the file that a write to path would reach, with every link followed. Neither
// the file nor its folders need exist.
func Target(path string) (string, error) {
	linksLeft := 40
	return follow(path, &linksLeft)
}

func follow(path string, linksLeft *int) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	// Split does not clean the path, in which ".." after a link is not the folder that it seems.
	dir, base := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if !Missing(err) || base == "" {
		return target, err
	}
	if dir, err = follow(cmp.Or(dir, "."), linksLeft); err != nil {
		return "", err
	}
	path = filepath.Join(dir, base)
	link, err := os.Readlink(path)
	if err != nil {
		return path, nil
	}
	if *linksLeft--; *linksLeft < 0 {
		return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many links")}
	}
	if !filepath.IsAbs(link) {
		link = dir + string(filepath.Separator) + link
	}
	return follow(link, linksLeft)
}

// IsLink reports whether path is a symbolic link, or one of several names of a file.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (info.Mode()&fs.ModeSymlink != 0 || hasOtherNames(info))
}
