package strs

import "math/bits"

// A Sieve rules out nearly every place in a text as the start of one of some parts, by their first
// four bytes. It goes by five bits of each byte, so it ignores case and confuses some marks with letters.
type Sieve struct {
	// The parts are dealt into 16 lanes. In the n-th 16 bits of misfits[b], a lane's bit is clear if
	// one of its parts has b as its n-th byte, or is shorter. ended has the bits of those that are shorter.
	misfits [32]uint64
	ended   uint64
}

const (
	lanes, sieveDepth = 16, 4
	// A state below this has a lane in which four bytes in a row have fitted.
	noneFits = (1<<lanes - 1) << ((sieveDepth - 1) * lanes)
)

// Set makes the sieve one for parts that may stand anywhere.
func (s *Sieve) Set(parts []string) { s.set(parts, 0) }

// SetWords makes it one for parts that stand after a blank.
func (s *Sieve) SetWords(parts []string) {
	s.set(parts, lanes)
	s.misfits[' '%32] &^= 1<<lanes - 1
}

func (s *Sieve) set(parts []string, shift int) {
	const everyByte = 1 | 1<<lanes | 1<<(2*lanes) | 1<<(3*lanes)
	fits, ended := &s.misfits, uint64(0)
	for i, part := range parts {
		bit := uint64(1) << (i%lanes + shift)
		for n := range min(len(part), sieveDepth) {
			fits[part[n]%32] |= bit
			bit <<= lanes
		}
		ended |= bit * everyByte
	}
	for b := range fits {
		fits[b] = ^(fits[b] | ended)
	}
	s.ended = ended
}

// Next returns the first place from a position on at which a part may start, or -1.
func (s *Sieve) Next(text string, from int) (int, Candidates) {
	state, i := ^uint64(0), from
	// Four bytes at a time need one test, where most of the time would go.
	for ; i+4 <= len(text); i += 4 {
		four := text[i : i+4]
		a := state<<lanes | s.misfits[four[0]%32]
		b := a<<lanes | s.misfits[four[1]%32]
		c := b<<lanes | s.misfits[four[2]%32]
		d := c<<lanes | s.misfits[four[3]%32]
		if a&b&c&d < noneFits {
			break
		}
		state = d
	}
	for ; i < len(text)+sieveDepth-1; i++ {
		misfit := ^s.ended
		if i < len(text) {
			misfit = s.misfits[text[i]%32]
		}
		if state = state<<lanes | misfit; state < noneFits {
			return i + 1 - sieveDepth, Candidates(^state >> ((sieveDepth - 1) * lanes))
		}
	}
	return -1, 0
}

// Candidates says which of the parts may start at a place.
type Candidates uint16

// First returns the index of the first of the parts that is a candidate and passes a test, or -1.
func (c Candidates) First(parts []string, test func(part string) bool) int {
	for base := 0; base < len(parts); base += lanes {
		for left := uint16(c); left != 0; left &= left - 1 {
			if i := base + bits.TrailingZeros16(left); i < len(parts) && test(parts[i]) {
				return i
			}
		}
	}
	return -1
}
