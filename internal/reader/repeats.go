package reader

import (
	"bytes"
	"encoding/binary"
	"time"

	"sessionhealth/internal/event"
)

// generation is how many line ids one generation of repeats holds.
const generation = 512

// repeats recognises lines that the host wrote a second time, as it does with the whole
// history of some resumed sessions. It remembers the ids of the first lines and of the
// latest. The lines between are known by their age, but only while a repeat is under way,
// so that a clock that was set back loses nothing.
type repeats struct {
	// First, Older and Newer hold four bytes of each id.
	First, Older, Newer []byte
	// Latest is the newest time seen. Marked is what Latest was when Newer was started, and
	// Horizon when Older was: lines up to Horizon are forgotten.
	Latest, Marked, Horizon int64
	UnderWay                bool
}

func (r *repeats) seen(uuid string, at time.Time) bool {
	id, ms := uint32(event.Hash(uuid)>>16), at.UnixMilli()
	if ms <= r.Latest && (holds(r.Newer, id) || holds(r.Older, id) || holds(r.First, id)) {
		r.UnderWay = true
		return true
	}
	if r.UnderWay && !at.IsZero() && ms <= r.Horizon {
		return true
	}
	r.UnderWay = false
	if len(r.First) < 4*16 {
		r.First = binary.LittleEndian.AppendUint32(r.First, id)
	}
	if len(r.Newer) >= 4*generation {
		r.Older, r.Newer = r.Newer, nil
		r.Horizon, r.Marked = r.Marked, r.Latest
	}
	r.Newer = binary.LittleEndian.AppendUint32(r.Newer, id)
	r.Latest = max(r.Latest, ms)
	return false
}

func holds(ids []byte, id uint32) bool {
	var wanted [4]byte
	binary.LittleEndian.PutUint32(wanted[:], id)
	for from := 0; from < len(ids); {
		i := bytes.Index(ids[from:], wanted[:])
		if i < 0 || i%4 == 0 {
			return i >= 0
		}
		from += i + 4 - i%4
	}
	return false
}
