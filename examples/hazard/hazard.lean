/-!
  Hazard pointers, for one read of a node and the freeing of that node.
  Times are natural numbers.
-/

/-- The reader's hazard slot names the node at time `t`. -/
def guards (publish clear t : Nat) : Prop := publish ≤ t ∧ t < clear

/-- No node is used after it is freed. -/
theorem no_use_after_free (publish use clear unlink free : Nat)
    (hpub : publish < unlink)
    (hheld : use < clear)
    (hscan : ∃ t, unlink ≤ t ∧ t ≤ free ∧ ¬ guards publish clear t) :
    use < free := by
  unfold guards at hscan
  obtain ⟨t, _, _, _⟩ := hscan
  omega
