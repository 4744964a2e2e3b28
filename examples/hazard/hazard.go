// Package hazard is a shared pointer whose old nodes are reclaimed with hazard pointers.
package hazard

import "github.com/oblige/oblige/sched"

// Threads is the number of threads that can share a Box.
const Threads = 3

// Box points to a node. Nodes are numbered from 1.
type Box struct {
	Current sched.Word
	// Hazards holds the node that each thread is reading, or 0.
	Hazards [Threads]sched.Word
	// NoFence is a fault: it lets a hazard wait in the store buffer.
	NoFence bool
}

// Read calls use on the current node, which is not freed meanwhile.
func (b *Box) Read(t *sched.Thread, use func(node uint64)) {
	hazard := &b.Hazards[t.ID()]
	for {
		node := t.Load(&b.Current, sched.Acquire, "read.load")
		t.Store(hazard, node, sched.Relaxed, "read.publish")
		if !b.NoFence {
			t.Fence("read.fence")
		}
		if t.Load(&b.Current, sched.Acquire, "read.again") != node {
			continue // a scan may have passed before the hazard was there
		}
		use(node)
		t.Store(hazard, 0, sched.Release, "read.clear")
		return
	}
}

// Replace makes node current, and frees the old one once no thread is reading it.
func (b *Box) Replace(t *sched.Thread, node uint64, free func(node uint64)) {
	old := t.Swap(&b.Current, node, sched.SeqCst, "replace.unlink")
	for i := range b.Hazards {
		t.Await("replace.wait", func() bool { return t.Load(&b.Hazards[i], sched.Acquire, "replace.scan") != old })
	}
	free(old)
}
