package runtimeaxioms

import (
	"slices"

	"github.com/oblige/oblige/model/filc"
	"github.com/oblige/oblige/obligations"
)

// Lemmas are the facts about free_res, align_up and lists of regions with which
// the proof shows that InterpRuntime meets the axioms. Their run instances
// demand that a runtime be InterpRuntime, so they are not for any other.
var Lemmas = []obligations.Statement{
	objectRegionRemove, objectRegionReplace,
	freeResFrees, freeResLifetime, freeResKeepsIDs, freeResChecked, freeResRetention, freeResSucceeds,
	alignUpGe, alignUpMod,
}

const aboutLists = "It is a fact about the model's list of regions, which no runtime has."

func sameLookup(e edit) bool {
	was, had := e.Before.Find(e.B)
	now, has := e.After.Find(e.B)
	return had == has && was == now
}

var objectRegionRemove = obligations.New(obligations.Spec[edit]{
	ID: "runtime/object_region_remove", Source: proof, ModelOnly: aboutLists,
	Gloss: "Removing the object at one base leaves the object at any other base as it was.",
	Given: given("b ≠ base", func(e edit) bool { return e.B != e.Base }),
	Then:  sameLookup,
	Model: modelRemoval,
})

var objectRegionReplace = obligations.New(obligations.Spec[edit]{
	ID: "runtime/object_region_replace", Source: proof, ModelOnly: aboutLists,
	Gloss: "After an object is replaced by a region with the same base, that base finds the region, and any other finds what it did.",
	Given: given("replace_region base r rs = Some rs', and r_base r = base", func(e edit) bool {
		return e.Replaced && e.Region.Base == e.Base
	}),
	Then: func(e edit) bool {
		if e.B == e.Base {
			return e.After.At(e.B) == e.Region
		}
		return sameLookup(e)
	},
	Model: modelReplacement,
})

// freeResLemma states a fact about free_res, which the observed free must then be.
func freeResLemma(name, gloss string, guards []obligations.Clause[freeing], then func(freeing) bool) *obligations.Obligation[freeing] {
	isFreeRes := obligations.Definition("free_res", "free answers as free_res does, and leaves the same memory", func(f freeing) bool {
		result, after := filc.FreeRes(f.Arg, f.Before)
		return f.Result == result && f.After.Equal(after)
	})
	return obligations.New(obligations.Spec[freeing]{
		ID: "runtime/" + name, Source: proof, Gloss: gloss,
		Given: append(slices.Clone(guards), isFreeRes), Then: then, Model: modelFreeing,
	})
}

var (
	freeResFrees = freeResLemma("free_res_frees",
		"free_res changes nothing, or ends one live heap object and changes nothing else.",
		whenAnswers, func(f freeing) bool {
			return f.After.Equal(f.Before) || !f.Before.Regions.Forall(func(b uint64, r filc.Region) bool {
				return !r.LiveHeap() || !filc.FreesHeap(filc.PointerTo(b), f.Before, filc.Ok, f.After)
			})
		})
	freeResLifetime = freeResLemma("free_res_lifetime",
		"free_res changes objects only as lifetime_step allows.", whenAnswers, lifetimeStep)
	freeResKeepsIDs = freeResLemma("free_res_keeps_ids",
		"Every identity before free_res is one after it.", whenAnswers, keepsIDs)
	freeResChecked = freeResLemma("free_res_checked",
		"free_res never answers unchecked.", nil, checked)
	freeResRetention = freeResLemma("free_res_retention",
		"free_res changes no byte and no stored capability.", whenAnswers, retains)
	freeResSucceeds = freeResLemma("free_res_succeeds",
		"free_res frees null and a live heap object's base as frees_heap says.", whenOwned, freesHeap)
)

var whenAligning = []obligations.Clause[rounding]{
	obligations.Guard("0 < align", func(r rounding) bool { return r.K > 0 }),
	obligations.Definition("alloc_base", "the base given is Next, rounded up to the alignment", func(r rounding) bool {
		return r.Base == r.Up
	}),
}

var alignUpGe = obligations.New(obligations.Spec[rounding]{
	ID: "runtime/align_up_ge", Source: proof,
	Gloss: "A number rounded up to a positive alignment is no smaller.",
	Given: whenAligning,
	Then:  func(r rounding) bool { return r.Up >= r.A },
	Model: modelRounding,
})

var alignUpMod = obligations.New(obligations.Spec[rounding]{
	ID: "runtime/align_up_mod", Source: proof,
	Gloss: "A number rounded up to a positive alignment is a multiple of it.",
	Given: whenAligning,
	Then:  func(r rounding) bool { return r.Up%r.K == 0 },
	Model: modelRounding,
})
