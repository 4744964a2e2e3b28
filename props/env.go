package props

import "github.com/oblige/oblige/obligations"

// Env is what a subject sees of the campaign that runs it. Each worker has its own.
type Env struct {
	// Judge takes the subject's run instances.
	Judge *obligations.Judge
}
