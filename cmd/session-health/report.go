package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sessionhealth/internal/monitor/answer"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/render"
)

func reportCommand() *cobra.Command {
	cmd := forSession("report", "Write one offline HTML page about a session")
	output := cmd.Flags().StringP("output", "o", "session-health-report.html", "the file to write, or - for standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		report, err := run(cmd, args, func(r request) (*answer.ReportResult, error) { return answer.Report(r.ctx, r.Monitor, r.query()) })
		if err != nil {
			return err
		}
		return writeReport(report, *output)
	}
	return cmd
}

func writeReport(report *answer.ReportResult, path string) error {
	err := writePage(path, func(w io.Writer) error { return render.Report(w, report) })
	if err == nil && path != "-" {
		fmt.Println("Wrote", path)
	}
	return err
}

// writePage writes a page to a file, or to standard output if the path is "-".
func writePage(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(os.Stdout)
	}
	if strings.EqualFold(filepath.Ext(path), ".jsonl") {
		return problem.New("will not write a page over %s, which is named like a transcript", path).WithHint("give -o a name that ends in .html")
	}
	if holdsOtherWork(path) {
		return problem.New("will not write a page over %s, which is not one", path).WithHint("give -o a name that ends in .html")
	}
	var page bytes.Buffer
	if err := write(&page); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		return problem.New("%w", err).WithHint("give -o a file in a folder that you can write to")
	}
	return nil
}

// holdsOtherWork reports whether a file has content, and is HTML by neither its name nor its start.
func holdsOtherWork(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
		return false
	}
	const largestPage = 64 << 20
	text, _, _ := textfile.Read(path, largestPage)
	return !bytes.HasPrefix(bytes.ToLower(text[:min(len(text), 20)]), []byte("<!doctype html"))
}
