package strs

// Starts is a set of the first three bytes of some texts, by which most places can be ruled out as
// the start of any of them. Some different bytes share a bit.
type Starts struct {
	// seconds has a bit for each byte that may follow a first, and thirds for each that may follow a second.
	seconds, thirds [32]uint32
}

// Add adds texts. One that is shorter than three bytes may go on in any way.
func (s *Starts) Add(texts []string) {
	const every = 1<<32 - 1
	for _, text := range texts {
		switch len(text) {
		case 0:
		case 1:
			s.seconds[text[0]%32] = every
			for i := range s.thirds {
				s.thirds[i] = every
			}
		case 2:
			s.seconds[text[0]%32] |= 1 << (text[1] % 32)
			s.thirds[text[1]%32] = every
		default:
			s.seconds[text[0]%32] |= 1 << (text[1] % 32)
			s.thirds[text[1]%32] |= 1 << (text[2] % 32)
		}
	}
}

// Has is false if none of the texts starts with these bytes.
func (s *Starts) Has(first, second, third byte) bool {
	return (s.seconds[first%32]>>(second%32))&(s.thirds[second%32]>>(third%32))&1 != 0
}
