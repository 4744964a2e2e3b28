package lemmas

import (
	"pgregory.net/rapid"

	"github.com/oblige/oblige/model/yrcopt"
	. "github.com/oblige/oblige/model/yrcproof"
	. "github.com/oblige/oblige/obligations"
)

func genObj(t *rapid.T) Obj { return Obj(upTo(t, Objs-1)) }

func genSet(t *rapid.T) (s Set) {
	for x := range Obj(Objs) {
		s |= Only(x, coin(t))
	}
	return s
}

// genDead draws a state and a set with x in it, of which DeadInv holds if that is kept.
func genDead(t *rapid.T, kept bool) *standing {
	i := &standing{s: State{Roots: genSet(t), Allocated: genSet(t)}, x: genObj(t)}
	i.set = genSet(t)&^i.s.Roots | 1<<i.x
	shut := either(kept, i.set, 0)
	i.s.Roots, i.s.Allocated = i.s.Roots&^shut, i.s.Allocated|shut
	for u := range Obj(Objs) {
		i.s.Edges[u] = genSet(t) &^ either(i.set.Has(u), 0, shut)
	}
	return i
}

func genStanding(t *rapid.T, omit Omit) *standing { return genDead(t, omit == "") }

func genWrite(t *rapid.T, omit Omit) *transition {
	i := &transition{s: genDead(t, coin(t)).s, step: Step{Action: Write, X: genObj(t), Old: genObj(t), Src: genObj(t)}}
	i.s.Roots |= Only(i.step.X, omit != "h_root_a")
	i.after = i.s.After(i.step)
	return i
}

// genStep draws any step. If it has to be a MutStep and is none, it becomes a drop, which always is.
func genStep(t *rapid.T, s State, protected Set, lawful bool) Step {
	step := Step{Action: Action(upTo(t, int(ForeignFree))), X: genObj(t), Old: genObj(t), Src: genObj(t)}
	if lawful && !MutStep(protected, s, step) {
		step.Action = RootDrop
	}
	return step
}

func genTransition(t *rapid.T, omit Omit) *transition {
	dead := genDead(t, omit != "hinv")
	step := genStep(t, dead.s, dead.set, omit != "hstep")
	return &transition{s: dead.s, set: dead.set, step: step, after: dead.s.After(step)}
}

func genInterval(t *rapid.T, omit Omit) *interval {
	i := &interval{standing: *genDead(t, omit != "hinv")}
	i.after = i.s
	for range upTo(t, 5) {
		step := genStep(t, i.after, i.set, omit != "hsteps")
		i.lawless, i.after = i.lawless || !MutStep(i.set, i.after, step), i.after.After(step)
	}
	return i
}

func genValidation(t *rapid.T, omit Omit) *validation {
	return &validation{times(1+upTo(t, 3), func() member {
		c := member{inD: upTo(t, 2), extIn: either(omit == "", 0, upTo(t, 1))}
		c.rc = c.inD + either(omit == "h_exact", 0, c.extIn)
		return c
	})}
}

// genAccounts lets in only the kind of outside reference that the omitted hypothesis rules out.
func genAccounts(t *rapid.T, omit Omit) *accounts {
	dead := genDead(t, true)
	i := &accounts{s: dead.s, dead: dead.set, u: (dead.x + 1) % Objs, c: dead.x}
	i.dead &^= 1 << i.u
	i.s.Edges[i.u] &^= i.dead
	switch omit {
	case "h_roots_counted":
		i.s.Roots |= 1 << i.c
	case "hDsub", "hu":
		i.dead = dead.set | 1<<i.u
		i.s.Roots &^= 1 << i.u
		for v := range (^i.dead % (1 << Objs)).All {
			i.s.Edges[v] &^= i.dead
		}
	case "":
		i.c = i.u
	}
	i.s.Edges[i.u] |= Only(i.c, omit != "hedge" && omit != "h_roots_counted")
	i.claimed = (i.dead|genSet(t))&^(1<<i.u) | Only(i.u, omit == "hu")
	i.counted = either(omit == "h_roots_counted", 0, i.s.Roots) | either(omit == "h_edges_counted", 0, i.s.Targets(^i.dead))
	i.members = i.dead &^ either(omit == "hmem", i.counted, 0)
	return i
}

func genIssued(t *rapid.T, omit Omit) *issued {
	tag := 0
	return &issued{times(2+upTo(t, 3), func() yrcopt.Tag {
		tag = atLeast(t, tag+1, omit != "hmono")
		return tag
	})}
}

func genPartitions(t *rapid.T, omit Omit) partitions {
	i := partitions{stamp: 1 + upTo(t, 2), tagA: 1, tagB: atLeast(t, 2, omit != "hne")}
	i.inA, i.inB = i.stamp == i.tagA, i.stamp == i.tagB
	return i
}

func genLateCapture(t *rapid.T, omit Omit) *lateCapture {
	dead := genDead(t, omit != "hclosed")
	i := &lateCapture{s: dead.s, dead: dead.set, claimed: genSet(t) &^ either(omit != "hdisj", dead.set, 0), snap: genSet(t)}
	i.snap &= either(omit != "hsnap", i.s.Targets(i.claimed), i.snap)
	return i
}

func genGraceBeforeFree(t *rapid.T, omit Omit) *exposure {
	return genExposure(t, either(omit == "h_grace", "h_watched", omit))
}

func genDekker(t *rapid.T, omit Omit) dekker {
	i := dekker{absurdity: absurdity{omit == "h_gc_read0"}}
	i.mut.inc = yrcopt.Time(upTo(t, 4))
	i.mut.chk = atLeast(t, i.mut.inc+1, omit != "h_mut_po")
	i.mut.dec = atLeast(t, max(i.mut.inc, i.mut.chk)+1, true)
	i.gc.inc = atLeast(t, i.mut.chk+1, omit != "h_mut_read0")
	if i.gc.chk = atLeast(t, i.gc.inc+1, omit != "h_gc_po"); i.gc.chk >= i.mut.inc {
		i.gc.chk = max(i.gc.chk, i.mut.dec)
	}
	i.gc.dec = max(i.gc.inc, i.gc.chk) + 1
	return i
}

func genLockCycle(t *rapid.T, omit Omit) lockCycle {
	i := lockCycle{absurdity: absurdity{omit == "h_wait2"}}
	i.one.held = lockID(1 + upTo(t, 1))
	i.one.waited = atLeast(t, i.one.held+1, omit != "h1")
	i.two.held = either(omit != "h_wait1", i.one.waited, lockID(upTo(t, 1)))
	i.two.waited = atLeast(t, i.two.held+1, omit != "h2")
	return i
}
