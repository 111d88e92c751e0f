package copilot

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
)

const (
	maxQuery = 32 << 10
	maxTodos = 32
)

// todosIn returns the changes that a query makes to the task list, which the host keeps in the table
// todos. It reads the forms that the host's prompt teaches: rows that are inserted with named
// columns, and rows that are updated or deleted by their ids.
func todosIn(query string) (tasks []event.Task) {
	if len(query) > maxQuery {
		return nil
	}
	for words := sqlWords(query); len(words) > 0; {
		var statement []string
		statement, words = cutAt(words, ";")
		verb, rest := cutAt(statement, "todos")
		switch {
		case slices.Contains(verb, "insert") && !slices.Contains(verb, "("):
			tasks = append(tasks, inserted(rest)...)
		case slices.Equal(verb, []string{"update"}), slices.Equal(verb, []string{"delete", "from"}):
			tasks = append(tasks, finished(verb[0], rest)...)
		}
	}
	return tasks[:min(len(tasks), maxTodos)]
}

func inserted(words []string) (tasks []event.Task) {
	columns, rows := cutAt(words, "values")
	columns = slices.DeleteFunc(columns, isMark)
	for len(rows) > 0 {
		var row []string
		row, rows = cutAt(rows, ")")
		row = slices.DeleteFunc(row, isMark)
		value := func(column string) string {
			if i := slices.Index(columns, column); i >= 0 && i < len(row) {
				return strings.TrimPrefix(row[i], "'")
			}
			return ""
		}
		if value("title") != "" {
			tasks = append(tasks, event.Task{ID: todoID(value("id")), Title: value("title"), Done: value("status") == "done"})
		}
	}
	return tasks
}

func finished(verb string, words []string) (tasks []event.Task) {
	changes, condition := cutAt(words, "where")
	column, ids := cutAt(condition, "id")
	if verb == "update" && !slices.Contains(changes, "'done") || len(column) > 0 {
		return nil
	}
	for _, word := range ids {
		if id, isText := strings.CutPrefix(word, "'"); isText {
			tasks = append(tasks, event.Task{ID: todoID(id), Done: true})
		}
	}
	return tasks
}

// todoID shortens an id, which is a phrase of any length.
func todoID(id string) string { return strconv.FormatUint(uint64(event.Digest(id)), 16) }

func isMark(word string) bool { return word == "(" || word == ")" || word == "," }

func cutAt(words []string, word string) (before, after []string) {
	if i := slices.Index(words, word); i >= 0 {
		return words[:i:i], words[i+1:]
	}
	return words, nil
}

// sqlWords splits a query into lower-case words, marks and texts. A text keeps its opening quote.
func sqlWords(query string) (words []string) {
	for query = strings.TrimSpace(query); query != ""; query = strings.TrimSpace(query) {
		size := strings.IndexFunc(query, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),;='", r) })
		if size < 0 {
			size = len(query)
		}
		if query[0] != '\'' {
			words, query = append(words, strings.ToLower(query[:max(size, 1)])), query[max(size, 1):]
			continue
		}
		text := ""
		for strings.HasPrefix(query, "'") { // two quotes stand for one
			var part string
			part, query, _ = strings.Cut(query[1:], "'")
			text += "'" + part
		}
		words = append(words, text)
	}
	return words
}
