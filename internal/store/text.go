package store

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
)

// A person may open and save the notes, the log and the memory file. What we add to those is
// written in the encoding and with the line ends that the file has.

// plainLines returns text with plain newlines, and the line end that it had.
func plainLines(data []byte) (text, newline string) {
	newline = textfile.Newline(data)
	if !bytes.Contains(data, []byte("\n")) && bytes.Contains(data, []byte("\r")) {
		newline = "\r"
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), newline
}

// rewrite changes a text file. edit sees and returns text with plain newlines.
func rewrite(path string, edit func(text string) string) error {
	data, encoding, err := textfile.Read(path, maxFile)
	if err != nil && !textfile.Missing(err) {
		return problem.New("%w", err).WithHint("move it out of the way")
	}
	before, newline := plainLines(data)
	after := edit(before)
	if after == before {
		return nil
	}
	return replace(path, encoding.Encode([]byte(strings.ReplaceAll(after, "\n", newline))))
}

// readHead returns the decoded start of a file.
func readHead(file io.ReaderAt) ([]byte, textfile.Encoding) {
	head := make([]byte, 8<<10)
	n, _ := file.ReadAt(head, 0) // a file that cannot be read fails again when it is written
	return textfile.Decode(head[:n])
}

// appendText adds whole lines to a text file, or nothing, and reads only its two ends. An empty
// file gets the title first. The caller holds the file's lock.
func appendText(path, title, lines string) error {
	f, size, err := openToAppend(path)
	if err != nil {
		return err
	}
	defer f.Close()
	head, encoding := readHead(f)
	_, newline := plainLines(head)
	byteOrderMark := len(encoding.Encode(nil))
	encode := func(text string) []byte {
		return encoding.Encode([]byte(strings.ReplaceAll(text, "\n", newline)))[byteOrderMark:]
	}
	lineEnd := encode("\n")
	end := make([]byte, len(lineEnd))
	_, _ = f.ReadAt(end, max(size-int64(len(end)), 0))
	if len(head) == 0 {
		lines = title + lines
	} else if !bytes.Equal(end, lineEnd) {
		lines = "\n" + lines
	}
	_, err = f.Write(encode(lines))
	// The memory file is a checkpoint's last copy, so it is worth waiting for the disk.
	if title != "" {
		err = cmp.Or(err, f.Sync())
	}
	if err != nil {
		_ = os.Truncate(path, size)
	}
	return unwritable(err)
}
