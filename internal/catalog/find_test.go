package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/props"
)

func selected(t *testing.T, patterns ...string) map[string][]string {
	t.Helper()
	subjects, err := Select(patterns...)
	require.NoError(t, err)
	ids := map[string][]string{}
	for _, s := range subjects {
		for _, o := range s.Obligations {
			ids[s.Name] = append(ids[s.Name], o.Info().ID)
		}
	}
	return ids
}

func TestSelect(t *testing.T) {
	one := map[string][]string{"yrc": {"yrc/grace_check_sound"}}
	for _, pattern := range []string{"yrc/grace_check_sound", "grace_check_sound", "YRC/Grace_Check_Sound", "*/grace_check_soun?"} {
		assert.Equal(t, one, selected(t, pattern), pattern)
	}
	assert.Len(t, selected(t), len(Subjects()))

	suite := selected(t, "marksweep")
	assert.Len(t, suite, 1)
	assert.Contains(t, suite["marksweep"], "heap/no_double_free")
	assert.NotContains(t, selected(t, "marksweep/*")["marksweep"], "heap/no_double_free")

	heap := selected(t, "heap")
	assert.Contains(t, heap["yrc"], "heap/no_double_free")
	assert.Equal(t, heap["yrc"], heap["marksweep"])
}

func TestAPatternThatMatchesNothingIsAnError(t *testing.T) {
	_, err := Select("yrc", "marksweap")
	assert.EqualError(t, err, `no obligation matches "marksweap"; did you mean marksweep?`)
	_, err = Faults("zzzzzz")
	assert.EqualError(t, err, `no fault matches "zzzzzz"`)
	_, err = Obligation("grace_check")
	assert.ErrorContains(t, err, "yrc/grace_check_sound")
}

func TestCatcher(t *testing.T) {
	catches, err := Catcher("heap", "hpub", "deadlock")
	require.NoError(t, err)
	assert.True(t, catches(props.Break{ID: "heap/no_double_free", Broken: "conclusion"}))
	assert.True(t, catches(props.Break{ID: "yrc/any", Broken: "hpub"}))
	assert.True(t, catches(props.Break{ID: props.Deadlock}))
	assert.False(t, catches(props.Break{ID: "yrc/any", Broken: "conclusion"}))
}

func TestNamesAreUniqueAndRequirementsExist(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range Subjects() {
		assert.False(t, seen[s.Name], s.Name)
		seen[s.Name] = true
		for _, f := range s.Faults {
			assert.False(t, seen[f.Name], f.Name)
			seen[f.Name] = true
			assert.NotEmpty(t, f.Does, f.Name)
		}
		for _, f := range s.Faults {
			for _, required := range f.Requires {
				assert.True(t, seen[required], "%s requires %s", f.Name, required)
			}
		}
	}
}
