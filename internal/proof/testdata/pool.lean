/-! A pool of cells. /- A nested comment: theorem hidden : False -/ -/
abbrev Cell := Nat

namespace Pool

structure State where
  live : List Cell
  limit : Nat

structure Bounded (s : State) where
  small : s.live.length ≤ s.limit
  sane : 0 < s.limit

def State.size (s : State) : Nat := s.live.length

def full (s : State) : Prop := s.limit ≤ s.size

instance : LE State := ⟨fun a b => a.size ≤ b.size⟩

infix:50 " ⋖ " => fun (a b : Nat) => a + 1 = b

inductive Kind where
  | def | instance

def banner := s!"theorem {if true then "}" else "'"} quoted" ++ r#"" axiom"# ++ '"'.toString

def first (l : List Cell) : Fin (l.length + 1) := ⟨0, by omega⟩

def count (l : List Cell) : Nat := Id.run do
  let mut n := 0
  for c in l do
    if c = 0 then
      n := n + 1
    n := n + 2
  return n

def halve (n : Nat) : Nat := if n < 2 then 0 else halve (n - 2) + 1
termination_by n
decreasing_by omega

/-- A full pool has a cell. -/
@[simp] theorem full_nonempty (h : State) (hfull : full h) (ok : Bounded h) :
    0 < h.size := by
  have := ok.sane
  unfold full at hfull
  omega

private theorem le_self (s : State) : s ≤ s := Nat.le_refl _

theorem next : ∀ n : Nat, n ⋖ n + 1
  | 0 => rfl
  | _ + 1 => rfl

section Order
variable {a b : Nat} (spare : Bool) (hab : a < b)

include hab in
theorem apart : a ≠ b := by omega

theorem same : a = a := by
  open Nat in rfl
end Order

theorem _root_.rooted : ∀ (n : Nat) (hn : 0 < n), let m := n; m ≠ 0 := by
  intro n hn m; omega

theorem «by cases».{u} (α : Sort u) (b : Bool) : match b with
    | true => True
    | false => α = α := by cases b <;> simp

axiom Memory : Type
axiom finite (c : Cell) : (hc : c ≠ 0) → c < 2 ^ 64

mutual
theorem even_ok : True := trivial
theorem odd_ok : True := trivial
end

example : True := trivial
#check halve

end Pool
