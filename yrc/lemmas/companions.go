package lemmas

import (
	. "github.com/oblige/oblige/model/yrcopt"
	"github.com/oblige/oblige/yrc"
)

// The events that the two companion proofs and the statements of open.go need, around those of monitor.go.

// passedOver is the set of frequent kinds that none of these statements needs.
const passedOver uint64 = 1<<yrc.Touched | 1<<yrc.Loaded | 1<<yrc.Counted | 1<<yrc.ClaimRead | 1<<yrc.BoundRead | 1<<yrc.TagSet |
	1<<yrc.PhaseSet | 1<<yrc.SlotReused | 1<<yrc.Rooted | 1<<yrc.Grouped | 1<<yrc.Peeked | 1<<yrc.Condemned | 1<<yrc.Scanned | 1<<yrc.Finished

// Observe takes the next event. An error means that no collector, however
// broken, emits such an event at this point.
func (m *Monitor) Observe(e *yrc.Event) error {
	if passedOver>>e.Kind&1 == 1 {
		return m.observe(e)
	}
	if e.Kind.OfEntry() {
		return nil
	}
	switch e.Kind {
	// These are judged against the state that they change.
	case yrc.Allocated, yrc.Held, yrc.Released, yrc.Stored:
		m.mutating(m.thread(e.Thread), e)
	case yrc.Cleared:
		m.clearing(e)
	case yrc.ClaimWrote:
		m.claiming(m.thread(e.Thread).current, e)
	case yrc.Freed:
		c := m.cell(e.Cell)
		before, err := m.around(c), m.observe(e)
		m.reclaimed(&m.threads[e.Thread].peer, c, before)
		return err
	default:
		if err := m.observe(e); err != nil {
			return err
		}
		t := &m.threads[e.Thread]
		return m.after(t, &t.peer, e)
	}
	return m.observe(e)
}

// after takes an event that the monitor has found in order.
func (m *Monitor) after(t *thread, p *peer, e *yrc.Event) error {
	switch e.Kind {
	case yrc.Locked:
		p.blocked(t)
		m.locked(p, lockID(e.Index))
	case yrc.Unlocked:
		p.unlocked(lockID(e.Index))
	case yrc.FenceAdded:
		m.fenceRaised(p, e.Flag)
	case yrc.FenceEntered:
		m.fenceEntered(p, e.Flag)
	case yrc.FenceLeft:
		m.fenceLeaving(p, e.Flag)
	case yrc.SlotsFull:
		p.turnedAway++
	case yrc.Slept:
		m.slept(t, p)
	case yrc.Began:
		m.companions.collections++
		m.tagIssued(e.Value)
		m.checkBeginning(p, t.current)
		p.reset()
		p.pruned, p.searching, p.stalls, p.turnedAway = p.pruned[:0], false, 0, 0
	case yrc.Parked:
		m.parked(p, t.current)
	case yrc.GraceEnded:
		if p.parked != nil {
			p.sweeping, p.parked = p.parked, nil
		}
	case yrc.Exited:
		m.checkReleased(p)
	case yrc.Traced, yrc.Decided, yrc.Saved, yrc.Linked, yrc.Seeded, yrc.Judged, yrc.Demoted, yrc.Validated:
		if t.current.commitT >= m.now {
			return m.capturing(t, p, e)
		}
	}
	return nil
}

// capturing takes the events of a collection up to its commitT.
func (m *Monitor) capturing(t *thread, p *peer, e *yrc.Event) error {
	switch e.Kind {
	case yrc.Traced:
		f := field{from: m.cell(e.Cell), index: e.Index}
		if e.Target != 0 {
			if f.to = m.cell(e.Target); m.companions.unfreed > 0 {
				m.checkSnapshot(t.current, f)
			}
		}
		p.fields = append(p.fields, f)
	case yrc.Decided:
		p.searching = true
		if r := ClaimResult(e.Value); e.Target != 0 && (r == Refuse || r == Prune) {
			from := m.cell(e.Target)
			if p.skipped = append(p.skipped, field{from: from, to: m.cell(e.Cell)}); r == Prune {
				p.pruned = append(p.pruned, from)
			}
		}
	case yrc.Saved:
		c := m.cell(e.Cell)
		c.savedRefs, c.seeded, c.seenFlagged = c.refs, false, false
	case yrc.Linked:
		p.linked = append(p.linked, field{from: m.cell(e.Cell), to: m.cell(e.Target)})
	case yrc.Seeded:
		c := m.cell(e.Cell)
		c.seeded, c.seenFlagged = true, c.flagged
	case yrc.Judged, yrc.Demoted:
		return p.judged(e, len(t.nodes))
	case yrc.Validated:
		p.sweeping = t.current
		m.checkCommit(t, &p.snapshot)
		m.checkPruned(t, p)
		captureNeverWaits.check(m, cellName{}, p.stalls, 0)
	}
	return nil
}
