package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func runClassify(t *testing.T, scenario string, flags ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	stdin := strings.NewReader("oblige case 1\nsubject marksweep\n" + scenario)
	status = execute(t.Context(), append([]string{"classify", "-"}, flags...), stdin, &out, &errs)
	return status, out.String(), errs.String()
}

const classifiedClasses = `class Node { next: ?Node }
class Cache { prices: multi Price }
class Price { }
escape lookup: Cache.prices[0]
`

func TestClassifyPrintsInDeclarationOrder(t *testing.T) {
	status, stdout, stderr := runClassify(t, classifiedClasses)
	assert.Equal(t, 0, status, stderr)
	assert.Equal(t, "Node       gc     (cycle Node -> Node)\nCache      owned\nPrice      gc     (escape lookup: Cache.prices[0])\n", stdout)
}

func TestClassifyOneClass(t *testing.T) {
	_, stdout, _ := runClassify(t, classifiedClasses, "--class", "Node", "--json")
	assert.JSONEq(t, `[{"class": "Node", "traced": true, "reason": "cycle Node -> Node"}]`, stdout)

	status, _, stderr := runClassify(t, classifiedClasses, "--class", "Nod")
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, `no class "Nod"`)
}

func TestClassifyDiagnosesEachAnnotation(t *testing.T) {
	status, stdout, stderr := runClassify(t, "@gc class A { }\nclass B { }\n@gc\nclass C { }\n")
	assert.Equal(t, 2, status)
	assert.Equal(t, "A          owned\nB          owned\nC          owned\n", stdout)
	assert.Contains(t, stderr, "standard input:3: class A: @gc has no effect")
	assert.Contains(t, stderr, "standard input:5: class C: @gc has no effect")
}
