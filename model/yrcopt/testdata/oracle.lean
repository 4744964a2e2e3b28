
/-!
  Appended to yrc_opt_proof.lean, this evaluates that file's own definitions.
  Each relation is decided through an instance, so Lean checks that the answer
  is the truth of the relation and not of a second transcription.
-/
namespace Oracle

deriving instance DecidableEq for Word, ClaimResult

instance (e p : Nat) (w : Word) : Decidable (prunable e p w) := by
  cases w <;> unfold prunable <;> infer_instance

instance (tagAt : Nat → Nat → Tag) (phaseAt : Nat → Nat → Nat) (W : WatchList) (t : Nat) :
    Decidable (graceSatisfied tagAt phaseAt W t) := by
  unfold graceSatisfied; infer_instance

instance (capturing releasing : Nat → Prop) [DecidablePred capturing] [DecidablePred releasing]
    (a b : Nat) : Decidable (waits capturing releasing a b) := by
  unfold waits; infer_instance

instance (busy : Nat → Prop) [DecidablePred busy] (inPlay maxPar : Nat) :
    (o : SlotOutcome) → Decidable (SlotClaim busy inPlay maxPar o)
  | .reuse k => decidable_of_iff (k < inPlay ∧ ¬ busy k)
      ⟨fun ⟨a, b⟩ => .reuse k a b, fun | .reuse _ a b => ⟨a, b⟩⟩
  | .grow k => decidable_of_iff (k = inPlay ∧ (∀ j, j < inPlay → busy j) ∧ inPlay < maxPar)
      ⟨fun ⟨e, a, b⟩ => by rw [e]; exact .grow a b, fun h => by cases h with | grow a b => exact ⟨rfl, a, b⟩⟩
  | .park => decidable_of_iff ((∀ j, j < inPlay → busy j) ∧ maxPar ≤ inPlay)
      ⟨fun ⟨a, b⟩ => .park a b, fun | .park a b => ⟨a, b⟩⟩

def decision (myTag e p : Nat) (active : Tag → Prop) [DecidablePred active] : Word → ClaimResult
  | .fresh => .claim
  | .tag t => if t = myTag then .mine else if active t then .refuse else .claim
  | .stamp e' a => if prunable e p (.stamp e' a) then .prune else .claim

theorem decision_iff (myTag e p : Nat) (active : Tag → Prop) [DecidablePred active]
    (w : Word) (r : ClaimResult) :
    decision myTag e p active w = r ↔ ClaimDecision myTag e p active w r := by
  constructor
  · rintro rfl
    cases w <;> simp only [decision] <;> (repeat' split) <;> constructor <;> assumption
  · intro h
    cases h <;> simp [decision, *]

instance (myTag e p : Nat) (active : Tag → Prop) [DecidablePred active] (w : Word) (r : ClaimResult) :
    Decidable (ClaimDecision myTag e p active w r) :=
  decidable_of_iff _ (decision_iff myTag e p active w r)

/-- A table of claim words, with every cell beyond it fresh. -/
def table (ws : List Word) (x : Nat) : Word := ws.getD x .fresh

theorem others_iff (a b : List Word) (ms : List Nat) :
    (∀ x, x < a.length + b.length → x ∉ ms → table b x = table a x) ↔
      ∀ x, x ∉ ms → table b x = table a x := by
  refine ⟨fun h x hx => ?_, fun h x _ => h x⟩
  by_cases near : x < a.length + b.length
  · exact h x near hx
  · have ha : a.length ≤ x := by omega
    have hb : b.length ≤ x := by omega
    simp [table, ha, hb]

instance (a b : List Word) (e : Nat) (ms : List Obj) : Decidable (StampedUniform (table a) (table b) e ms) :=
  have := decidable_of_iff _ (others_iff a b ms)
  decidable_of_iff (_ ∧ _) ⟨fun h => ⟨h.1, h.2⟩, fun h => And.intro h.members h.others⟩

instance (a b : List Word) (e : Nat) (ms : List Obj) : Decidable (StampedPerCell (table a) (table b) e ms) :=
  have := decidable_of_iff _ (others_iff a b ms)
  decidable_of_iff (_ ∧ _) ⟨fun h => ⟨h.1, h.2⟩, fun h => And.intro h.members h.others⟩

/-- Each word is three numbers: its constructor and two arguments. -/
def words : List Nat → List Word
  | 1 :: t :: _ :: rest => .tag t :: words rest
  | 2 :: e :: a :: rest => .stamp e a :: words rest
  | _ :: _ :: _ :: rest => .fresh :: words rest
  | _ => []

def pairs : List Nat → List (Nat × Nat)
  | a :: b :: rest => (a, b) :: pairs rest
  | _ => []

def truth (p : Prop) [Decidable p] : Option (List Nat) := some [if p then 1 else 0]

def answer : String → List (List Nat) → Option (List Nat)
  | "ageOf", [w] => some [ageOf (table (words w) 0)]
  | "capturedAge", [w, [x]] => some [capturedAge (table (words w)) x]
  | "prunable", [[e, p], w] => truth (prunable e p (table (words w) 0))
  | "bigAge", _ => some [bigAge]
  | "listMin", [l, [d]] => some [listMin l d]
  | "sccAge", [w, ms] => some [sccAge (table (words w)) ms]
  | "StampedUniform", [w, w', [e], ms] => truth (StampedUniform (table (words w)) (table (words w')) e ms)
  | "StampedPerCell", [w, w', [e], ms] => truth (StampedPerCell (table (words w)) (table (words w')) e ms)
  | "SlotClaim", [busy, [inPlay, maxPar], [choice, k]] => do
    truth (SlotClaim (· ∈ busy) inPlay maxPar (← [SlotOutcome.reuse k, .grow k, .park][choice]?))
  | "ClaimDecision", [[myTag, e, p], active, w, [r]] => do
    truth (ClaimDecision myTag e p (· ∈ active) (table (words w) 0) (← [ClaimResult.mine, .refuse, .prune, .claim][r]?))
  | "finishParked", [[tag, phase]] => let st := finishParked { tag, phase }; some [st.tag, st.phase]
  | "releaseSlot", [[tag, phase]] => let st := releaseSlot { tag, phase }; some [st.tag, st.phase]
  | "graceSatisfied", [states, W, [t]] =>
    -- Three slots at each time.
    let state (slot u : Nat) := (pairs states).getD (3 * u + slot) (0, 0)
    truth (graceSatisfied (fun s u => (state s u).1) (fun s u => (state s u).2) (pairs W) t)
  | "waits", [capturing, releasing, [a, b]] => truth (waits (· ∈ capturing) (· ∈ releasing) a b)
  | _, _ => none

end Oracle

/-- Reads lines "name | numbers | numbers …" from one file, and writes each with its answer to another. -/
def main (paths : List String) : IO Unit := do
  let out ← IO.FS.Handle.mk paths[1]! .write
  out.putStrLn s!"# Answers of Lean {Lean.versionString}. `make lean-oracle` writes this file."
  for line in ← IO.FS.lines paths[0]! do
    let name :: arguments := line.splitOn " |" | throw (.userError line)
    let some numbers := Oracle.answer name (arguments.map fun a => (a.splitOn " ").filterMap String.toNat?)
      | throw (.userError s!"no answer to {line}")
    out.putStrLn s!"{line} | {" ".intercalate (numbers.map toString)}"
  out.flush
