package interp

import (
	"fmt"
	"strconv"

	"github.com/oblige/oblige/model/filc"
)

func (m *Machine) print(args []Value) bool {
	m.text = m.text[:0]
	for _, v := range args {
		switch p := v.Pointer(); {
		case v.origin != isPointer:
			m.text = strconv.AppendInt(m.text, int64(v.bits), 10)
		case p == filc.Pointer{}:
			m.text = append(m.text, "null"...)
		default:
			m.text = fmt.Appendf(m.text, "%#x %s", p.Addr, bounds(p.Cap, m.object(p.Cap)))
		}
		m.text = append(m.text, ' ')
	}
	m.text[len(m.text)-1] = '\n'
	return m.flush()
}

// puts prints the bytes up to a zero, which must lie within bounds, and a new line.
func (m *Machine) puts(p filc.Pointer) bool {
	m.text = m.text[:0]
	for ; m.checkRange(p, 1, false); p.Addr++ {
		b := byte(m.Space.Load(p.Addr, 1))
		if b == 0 {
			m.text = append(m.text, '\n')
			return m.flush()
		}
		m.text = append(m.text, b)
	}
	return false
}

// writeChunk bounds the buffer of a write, however large.
const writeChunk = 4096

func (m *Machine) write(p filc.Pointer, size uint64) bool {
	if size > 0 && !m.checkRange(p, size, false) {
		return false
	}
	for done := uint64(0); done < size; {
		for m.text = m.text[:0]; done < size && len(m.text) < writeChunk; done++ {
			m.text = append(m.text, byte(m.Space.Load(p.Addr+done, 1)))
		}
		if !m.flush() {
			return false
		}
	}
	return true
}

func (m *Machine) flush() bool {
	if !m.spendBytes(uint64(len(m.text))) {
		return false
	}
	_, _ = m.Output.Write(m.text)
	return true
}
