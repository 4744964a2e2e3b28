(* A pool of cells. (* Nested: Lemma hidden : False. *) "A string *) in a comment." *)
Require Import List Arith.

Record state := mk { live : list nat; limit : nat }.

Inductive colour := White | Black.

Definition size (s : state) := length (live s).

Definition full s := limit s <= size s.

Notation "a <<< b" := (S a = b) (at level 70).

Definition start : nat.
Proof. exact 0. Defined.

Fixpoint even n := match n with 0 => true | S m => odd m end
with odd n := match n with 0 => false | S m => even m end.

Module Type Runtime.
  Parameter heap : Type.
  Parameter alloc : heap -> heap.
  Parameter ready : heap -> Prop.
  (** Allocation keeps the heap ready. *)
  Axiom alloc_ready : forall (h : heap) (Hready : ready h), ready (alloc h).
  Parameter alloc_stable : forall h, alloc (alloc h) = alloc h.
End Runtime.

Module Bump <: Runtime with Definition heap := nat.
  Definition heap := nat.
  Definition alloc (h : heap) := h.
  Definition ready (h : heap) := True.
  Lemma alloc_ready : forall h, ready h -> ready (alloc h).
  Proof. intros. { exact I. } Qed.
  Lemma alloc_stable : forall h, alloc (alloc h) = alloc h.
  Proof fun h => eq_refl.
End Bump.

Module Other := Bump.

Section Order.
  Variables a b : nat.
  Hypothesis Hab : a < b.
  Lemma apart : a <> b.
  Proof. apply Nat.lt_neq. assumption. Qed.
End Order.

#[local] Theorem full_nonempty s (Hfull : full s) (pos : 0 < limit s) : 0 < size s.
Proof.
  unfold full in Hfull.
  - eapply Nat.lt_le_trans; eassumption.
Qed.

Corollary next : forall n, n <<< S n.
Proof. reflexivity. Qed.

Remark white_not_black : White <> Black.
Proof. discriminate. Qed.

Fact given_up : False.
Abort.

Example starts_even : even start = true.
Proof. reflexivity. Qed.
