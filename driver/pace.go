package driver

import "time"

// pace lets replies gather in the pipe. To be woken for each one would cost
// both processes more than the reply itself.
type pace struct {
	// due is the number of replies that are still to come, of those that were asked for.
	due, asked int
	since      time.Time
	// each is a low estimate of the time for one reply.
	each time.Duration
}

// A shorter nap costs more than it saves, and a longer one could fill the pipe.
const (
	shortestNap = 20 * time.Microsecond
	longestNap  = 2 * time.Millisecond
)

func (p *pace) expect(replies int) { p.due, p.asked, p.since = replies, replies, time.Now() }

// rest sleeps for half the time that the remaining replies should take.
func (p *pace) rest() {
	if d := time.Duration(p.due) * p.each / 2; d >= shortestNap {
		nap(min(d, longestNap))
	}
}

// replied counts a reply. The estimate falls fast and rises slowly, since a nap that is too long is time lost.
func (p *pace) replied() {
	if p.due--; p.due != 0 {
		return
	}
	if each := time.Since(p.since) / time.Duration(p.asked); p.each == 0 || each < p.each {
		p.each = each
	} else {
		p.each += p.each / 64
	}
}
