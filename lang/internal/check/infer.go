package check

import "cmp"

// infer checks an instance. Procs that call each other are found as in Tarjan's algorithm, and the
// first of them has them all checked again until every guess at a result type was right.
func (u *unit) infer(in *instance) {
	mark, wrongBefore := len(u.unfinished), u.wrongGuesses
	for u.attempt(in); in.restsOn == in.serial && u.wrongGuesses > wrongBefore; u.attempt(in) {
		u.wrongGuesses = wrongBefore
		in.body.discarded = true
		for _, other := range u.unfinished[mark:] {
			other.body.discarded = true
			u.counts[other.key.proc]--
			delete(u.byKey, other.key)
		}
		u.unfinished = u.unfinished[:mark]
	}
	u.unfinished = append(u.unfinished, in)
	if in.restsOn == in.serial {
		for _, other := range u.unfinished[mark:] {
			other.finished = true
		}
		u.unfinished = u.unfinished[:mark]
	}
}

// attempt checks an instance once, with the best guess at its result.
func (u *unit) attempt(in *instance) {
	p := in.key.proc
	shape := instanceKey{proc: p, types: in.key.types}
	if p.givesValue {
		in.Result = cmp.Or(u.guesses[shape], unknown)
	}
	guess := in.Result
	in.reentered, in.body = false, u.newBody(p.module, p.file, in)
	in.body.procBody()
	u.guesses[shape] = in.Result
	if in.reentered && in.Result != guess {
		u.wrongGuesses++
	}
}
