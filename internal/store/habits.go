package store

// HabitCache keeps with the caches what `insights --deep` need not find out again. Each entry is filed
// under a transcript, and goes when that does. Unlike a digest, it outlasts a new build.
type HabitCache struct{ s *Store }

// Habits returns that cache.
func (s *Store) Habits() HabitCache { return HabitCache{s} }

// SeenLine is a line of an instructions file. Added is in Unix seconds, and 0 if the line was there at the first look.
type SeenLine struct {
	Key   uint32
	Added int64
}

type savedHabits struct {
	Answer []byte
	Lines  []SeenLine
}

// Answer returns what SetAnswer kept for a request.
func (c HabitCache) Answer(request string) ([]byte, bool) {
	var saved savedHabits
	_, ok := readCache(c.s.cacheFile("habits", request), &saved)
	return saved.Answer, ok
}

// SetAnswer keeps a model's answer, which must be masked. The request is not kept.
func (c HabitCache) SetAnswer(request, transcript string, answer []byte) error {
	return writeCache(c.s.cacheFile("habits", request), transcript, &savedHabits{Answer: answer})
}

// Lines returns what SetLines kept for an instructions file.
func (c HabitCache) Lines(path string) ([]SeenLine, bool) {
	var saved savedHabits
	_, ok := readCache(c.s.cacheFile("instructions", path), &saved)
	return saved.Lines, ok
}

// SetLines keeps when each line of an instructions file came.
func (c HabitCache) SetLines(path, transcript string, lines []SeenLine) error {
	return writeCache(c.s.cacheFile("instructions", path), transcript, &savedHabits{Lines: lines})
}
