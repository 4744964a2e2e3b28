package yrcopt

// ClaimResult is claimCell's decision on a cell.
type ClaimResult uint8

// The four decisions.
const (
	Mine ClaimResult = iota
	Refuse
	Prune
	Claim
)

func (r ClaimResult) String() string { return [...]string{"mine", "refuse", "prune", "claim"}[r] }

// ClaimDecision reports whether r is the decision that the proof allows on word w.
func ClaimDecision(myTag Tag, curEpoch, promoteAge int, active func(Tag) bool, w Word, r ClaimResult) bool {
	switch {
	case w.Kind == KindTag && w.Tag == myTag:
		return r == Mine
	case w.Kind == KindTag && active(w.Tag):
		return r == Refuse
	case Prunable(curEpoch, promoteAge, w):
		return r == Prune
	default:
		return r == Claim
	}
}
