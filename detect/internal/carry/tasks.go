package carry

import (
	"slices"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/wording"
)

func tasksOf(titles []string) (tasks []event.Task) {
	for _, title := range titles {
		tasks = append(tasks, event.Task{Title: title})
	}
	return tasks
}

func openTasks(given []event.Task) []event.Task {
	var open []string
	for _, t := range given {
		if !t.Done {
			open = wording.AddTask(open, t.Title)
		}
	}
	return tasksOf(open)
}

func (m *memory) updateTask(t event.Task) {
	m.TaskAge = 0
	i := slices.IndexFunc(m.Tasks, func(known event.Task) bool { return known.ID == t.ID && t.ID != "" })
	switch {
	case i >= 0 && t.Done:
		m.Tasks = slices.Delete(m.Tasks, i, i+1)
	case i >= 0 && t.Title != "":
		m.Tasks[i].Title = t.Title
	case i < 0 && !t.Done && t.Title != "":
		if !m.Tracked {
			m.Tasks, m.Tracked = nil, true
		}
		m.Tasks = bounded.Push(m.Tasks, t, wording.MaxTasks)
	}
}
