package copilot

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"sessionhealth/internal/event"
)

func TestWhatAQueryDoesToTheTaskList(t *testing.T) {
	open := func(id, title string) event.Task { return event.Task{ID: todoID(id), Title: title} }
	done := func(id string) event.Task { return event.Task{ID: todoID(id), Done: true} }
	for query, want := range map[string][]event.Task{
		"INSERT INTO todos (id, title, description) VALUES\n('a', 'Parse (all); it''s late', 'x'),\n('b','Test','y');": {open("a", "Parse (all); it's late"), open("b", "Test")},
		"insert or replace into todos(title,id) values('T','a')":                                                       {open("a", "T")},
		"UPDATE todos SET status='done' WHERE id='a'; UPDATE todos SET status = 'in_progress' WHERE id = 'b'":          {done("a")},
		"UPDATE todos SET status = 'done' WHERE id IN ('a', 'b')":                                                      {done("a"), done("b")},
		"DELETE FROM todos WHERE id = 'a'":                                                                             {done("a")},
		"UPDATE todos SET status = 'done' WHERE title = 'a'":                                                           nil,
		"INSERT INTO todo_deps (todo_id, depends_on) VALUES ('b', 'a')":                                                nil,
		"SELECT * FROM todos WHERE id = 'a'":                                                                           nil,
		"INSERT INTO todos (id, title) VALUES ('unclosed":                                                              nil,
	} {
		if diff := cmp.Diff(want, todosIn(query)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", query, diff)
		}
	}
}

func FuzzTodos(f *testing.F) {
	f.Add("INSERT INTO todos (id, title) VALUES ('a', 'it''s'); UPDATE todos SET status='done' WHERE id IN ('a')")
	f.Fuzz(func(t *testing.T, query string) {
		for _, task := range todosIn(query) {
			if task.ID == "" || task.Title == "" && !task.Done {
				t.Errorf("%q gives %+v", query, task)
			}
		}
	})
}
