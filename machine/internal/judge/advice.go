package judge

import (
	"cmp"
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
)

// This file says what to do about concurrent writes. Its rule is that following the advice must
// give the answer that the program meant: a policy that would silently lose updates is never proposed.

// remedy is a policy under which some concurrent writes do what they were meant to.
type remedy struct {
	policy  Policy // Exclusive if there is none
	rewrite string // what else must change in the program
	effect  string // what the policy does, to all the program's concurrent writes
	unsure  bool   // whether the writes are updates at all
}

const (
	reduceInstead = "give each processor a cell of its own and combine them in a tree, as `reduce` does"
	addsUp        = ", which adds up the values written"
)

func remedyFor(update ir.Update) remedy {
	switch update {
	case ir.Increment:
		return remedy{policy: Sum, effect: addsUp}
	case ir.Addition:
		return remedy{policy: Sum, rewrite: "`+=` and ", effect: addsUp}
	case ir.Maximum:
		return remedy{policy: Max, effect: ", which keeps the largest value written"}
	case ir.Minimum:
		return remedy{policy: Min, effect: ", which keeps the smallest value written"}
	}
	return remedy{}
}

// advise adds a remedy to a conflict.
func (j *Judge) advise(err *diag.Error, r remedy, concurrentReads bool) *diag.Error {
	if r.unsure {
		return err.Hint("%s; the values may be computed from the cell's old one, and then a policy that keeps one of them would lose updates", reduceInstead)
	}
	if r.policy == Exclusive {
		return err.Hint("%s; pram knows of no write policy that would keep all these updates", reduceInstead)
	}
	allowed := Model{ConcurrentReads: concurrentReads, Writes: r.policy}
	return err.With("needs", allowed).Hint("%s, or allow this with %s%s%s", reduceInstead, r.rewrite, j.choosing(allowed), r.effect)
}

// choosing is what the user writes to get a model.
func (j *Judge) choosing(model Model) string {
	return fmt.Sprintf("`%s %s`", cmp.Or(j.rules.SetBy, "model"), model)
}

// remedy finds the weakest policy that suits the writes to a disputed cell.
func (d *dispute) remedy() remedy {
	update := d.judge.updateOf(d.first.record)
	mixed := d.find(func(t touch) bool { return d.judge.updateOf(t.record) != update }).record != nil
	switch {
	case mixed:
		return remedy{}
	case (update == ir.NoUpdate || update == ir.Selection) && d.find(d.first.differs).record == nil:
		return remedy{policy: Common}
	case update == ir.NoUpdate && d.feedsBack(), update == ir.Rewrite && d.judge.presumed[d.first.at()]:
		return remedy{unsure: true}
	case update == ir.NoUpdate:
		return remedy{policy: Arbitrary, effect: ", if any one of the values will do"}
	}
	return remedyFor(update)
}

// feedsBack reports whether a value that is written to the cell may be computed from the cell.
func (d *dispute) feedsBack() bool {
	places := map[diag.Span]bool{}
	d.find(func(t touch) bool { places[t.at()] = true; return false })
	return d.judge.program.FeedsBack(places)
}

// repeatable reports whether making an update twice is the same as making it once.
func repeatable(update ir.Update) bool {
	return update != ir.Increment && update != ir.Addition && update != ir.Rewrite
}

func (j *Judge) updateOf(r *Record) ir.Update { return j.updateAt(r.Access) }

func (j *Judge) updateAt(access *code.Access) ir.Update {
	if j.updates == nil {
		j.updates, j.presumed = j.program.Updates()
	}
	return j.updates[access.At]
}

// LostUpdate is a place where processors updated one cell together, and not all the updates counted.
type LostUpdate struct {
	At       diag.Span // its File is nil if there was none
	Presumed bool      // the value is read through another name for the array, perhaps from another cell
	Advice   string    // how to keep them all
}

// MayLose reports whether the run's first lost update could still come from a write that meets another.
func (j *Judge) MayLose(write *code.Access) bool {
	update := j.updateAt(write)
	return j.LostUpdate.At.File == nil && update != ir.NoUpdate && !keeps(j.rules.Model.Writes, update, write.Type)
}

// noteLostUpdate looks, after a step's writes have met, for an update that the policy did not keep.
func (j *Judge) noteLostUpdate(differed bool) {
	var updates, counted []*Record
	for _, r := range j.step.Writes {
		if j.MayLose(r.Access) {
			updates = append(updates, r)
		}
	}
	// The order of the records depends on how processors lie in pages, which no report may show.
	slices.SortStableFunc(updates, func(a, b *Record) int { return a.Access.At.Compare(b.Access.At) })
	overwritten := func(r *Record) bool { return r.overwritten(j.offsets[:]) }
	for _, r := range updates {
		switch {
		case !repeatable(j.updateOf(r)):
			counted = append(counted, r)
		case differed && overwritten(r):
			j.lose(r)
			return
		}
	}
	if j.marker(0).collide(counted) {
		j.lose(j.dispute(counted, shared).culprit.record)
	} else if at := slices.IndexFunc(counted, overwritten); at >= 0 {
		j.lose(counted[at])
	}
}

// keeps reports whether a policy combines updates as making them one after another would.
func keeps(policy Policy, update ir.Update, cell ir.Type) bool {
	if policy == Sum && cell == ir.Bool {
		policy = Max
	}
	r := remedyFor(update)
	return r.policy == policy && r.rewrite == ""
}

func (j *Judge) lose(r *Record) {
	advice := reduceInstead
	if cure := remedyFor(j.updateOf(r)); cure.policy != Exclusive {
		advice = "use " + cure.rewrite + j.choosing(Model{j.rules.Model.ConcurrentReads, cure.policy})
	}
	j.LostUpdate = LostUpdate{r.Access.Operation, j.presumed[r.Access.At], advice}
}
