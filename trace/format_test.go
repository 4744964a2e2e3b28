package trace

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/yrc"
)

// Reduce returns a trace of YRC as a recorder of the given level would have written it.
func Reduce(text, levelName string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.Replace(text, `"records":"all"`, `"records":"`+levelName+`"`, 1)) {
		if k := kindNamed[strings.Split(line, `"`)[3]]; k == nil || int(k.level) <= slices.Index(levelNames, levelName) {
			out.WriteString(line)
		}
	}
	return out.String()
}

// Judged lists the ids of YRC that a level is held to.
func Judged(levelName string) (ids []string) {
	for _, s := range level(slices.Index(levelNames, levelName)).judged() {
		ids = append(ids, s.Info().ID)
	}
	return ids
}

func TestEachLevelNamesRealObligations(t *testing.T) {
	assert.Len(t, claimsLevel.judged(), len(firstJudged[slotsLevel])+len(firstJudged[claimsLevel]))
}

func TestEveryKindOfYRCEventHasANameAndAPlaceInTheDocs(t *testing.T) {
	for k := range yrc.Settled + 1 {
		assert.NotNil(t, kindOfYRC[k], "kind %d", k)
	}
	docs, err := os.ReadFile("../docs/traces.md")
	require.NoError(t, err)
	for _, k := range kinds {
		row := "| `" + k.name + "` |"
		for _, m := range k.members {
			row += " `" + m.name + "`"
		}
		assert.True(t, bytes.Contains(docs, []byte(row+" |")), "docs/traces.md has no row %s", row)
	}
}

func TestEventsReadBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var out bytes.Buffer
		w := NewWriter(&out)
		var events []event
		for i, k := range kinds {
			e := event{kind: k, line: i + 2}
			for _, m := range append([]member{thread}, k.members...) {
				switch at := &e.at[m.place]; m.shape {
				case number:
					*at = uint64(rapid.Int64Range(m.min, m.max).Draw(t, m.name))
				case wide:
					*at = rapid.Uint64().Draw(t, m.name)
				case boolean, choice:
					*at = uint64(rapid.IntRange(0, max(len(m.words)-1, 1)).Draw(t, m.name))
				case prose:
					e.text = rapid.String().Draw(t, m.name)
				}
			}
			w.write(e, true)
			events = append(events, e)
		}
		r, err := newReader("", &out)
		require.NoError(t, err)
		var got event
		for _, want := range events {
			require.NoError(t, r.next(&got))
			require.Equal(t, want, got)
		}
		require.ErrorIs(t, r.next(&got), io.EOF)
	})
}
