// Package seeded makes the property tests of a package that imports it repeatable.
// Left alone, rapid draws a new seed for each run. -rapid.seed still overrides this one.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
