package obligations

// Verdict is the outcome of checking one obligation. None means "proved".
type Verdict string

const (
	// Holds means that no instance within the stated bounds broke the obligation.
	Holds Verdict = "holds"
	// Violated means that an instance broke it.
	Violated Verdict = "violated"
	// Vacuous means that no instance met its premises. It is a failure.
	Vacuous Verdict = "vacuous"
	// Undecided means that a search or a run was cut short.
	Undecided Verdict = "undecided"
	// NotChecked means that the input has nothing to say on it. It is no failure.
	NotChecked Verdict = "not_checked"
)
