package machine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/stdlib"
)

func compile(t testing.TB, source string) *ir.Program {
	t.Helper()
	p, err := lang.Compile(diag.NewFile("test.pram", source), lang.Options{Library: stdlib.FS})
	require.NoError(t, err, source)
	return p
}

// outcome is all that a user could see of a run.
type outcome struct {
	Report  Report
	Outputs string
	Printed string
	Nodes   string
	Error   string
	fault   *diag.Error
}

// NewTestCluster returns a cluster, and a function for its report.
var NewTestCluster func() (Cluster, func() string)

func observe(t testing.TB, p *ir.Program, c Config) (o outcome) {
	t.Helper()
	var printed strings.Builder
	c.Print = &printed
	nodes := func() string { return "" }
	if p.Spmd {
		c.Cluster, nodes = NewTestCluster()
		c.Network = nil
	}
	m, err := New(p, c)
	if err == nil {
		err = m.Run(t.Context())
		o.Report, o.Printed = m.Report(), printed.String()
	}
	if err == nil {
		if o.Outputs, o.Nodes = fmt.Sprint(m.Outputs()), nodes(); c.State != nil {
			m.Keep()
		}
		return o
	}
	if o.fault = asDiag(err); c.State != nil && m != nil {
		m.Discard()
	}
	text, _ := json.Marshal(err)
	o.Error, o.Report = string(text), Report{Steps: o.Report.Steps}
	return o
}

// digest hashes what a listener hears, in a way that does not depend on how the step is cut up.
type digest struct {
	sum, statements uint64
	forgets         bool // so compiled code may tell it the steps, without their statements
	retold          int
}

func (d *digest) Mark() func() {
	if saved := *d; d.forgets {
		return func() { *d = saved }
	}
	return nil
}

func hashOf(parts ...any) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, parts...)
	return hash.Sum64()
}

func (d *digest) Step(s *Step) error {
	d.retold += int(arith.Truth(s.retold))
	for i := 0; i < len(s.Batches) && s.Fault == nil; i++ {
		places := s.Batches[i].Places(nil)
		for k, rank := range s.Batches[i].Ranks(nil) {
			if d.sum += hashOf(s.Number, rank, places[k]); !d.forgets {
				d.statements += hashOf(s.Number, rank, s.Batches[i].At().From)
			}
		}
	}
	cells := map[[2]int]int64{} // by rank and reference
	for i := 0; i < len(s.Accesses) && s.Fault == nil; i++ {
		a := &s.Accesses[i]
		offsets := a.Offsets(nil)
		for k, rank := range a.Ranks(nil) {
			instance, user, cell := a.Array.Instance(a.Array.Find(offsets[k])), [2]int{int(rank), a.Reference}, a.Array.Address(offsets[k])
			if cells[user] = cmp.Or(cells[user], cell); cells[user] != cell {
				return diag.Errorf(diag.Runtime, a.At, "one processor uses two cells through one reference, but a round has one packet for it")
			}
			d.sum += hashOf(s.Number, rank, a.At.From, a.Write, instance.ID, instance.Owner, offsets[k]-instance.First)
		}
	}
	return nil
}

func (d *digest) Nodes() int     { return 3 }
func (d *digest) Layout() Layout { return dealer{} }

type dealer struct{}

func (dealer) Home(_ *Array, offset int32) Place    { return Place(offset) }
func (dealer) Tile(_ Place, i, _, j, _ int64) Place { return Place(i + j) }
func (dealer) Root() Place                          { return 1 }
func (dealer) Deal(parent Place, j, k int64) Place  { return (parent*Place(k) + Place(j)) % 1009 }

// modelFor favours the models under which a generated program gets far.
func modelFor(seed uint64) Model {
	if seed%4 == 0 {
		return Models()[seed/4%14]
	}
	return Model{ConcurrentReads: true, Writes: Arbitrary + Policy(seed%5)}
}

func checkShortcuts(t testing.TB, source string, seed uint64) {
	p := compile(t, source)
	c := Config{Model: modelFor(seed).String(), Seed: seed, Procs: 3, Profile: seed%3 == 0, Cores: 1, Limits: Limits{Work: mostWork}}
	c.tuning = plainTuning()
	want := observe(t, p, c)
	var heard, statements []uint64
	for i, tuned := range []tuning{
		c.tuning, defaultTuning(),
		{pageRows: 8, longRun: 3, bigTeam: 4, grain: 1}, {pageRows: 100, longRun: 8, bigTeam: 100, grain: 1, compile: always},
		{pageRows: 100, longRun: 8, bigTeam: 100, grain: 1, compile: always},
	} {
		c.tuning, c.Cores, c.Network = tuned, i%4+1, nil
		require.Equal(t, want.visible(), observe(t, p, c).visible(), "seed %d, %s, %+v\n%s", seed, c.Model, tuned, source)
		if seed%2 == 0 && !p.Spmd {
			listener := &digest{forgets: i == 4}
			c.Network = listener
			require.Equal(t, want.visible(), observe(t, p, c).visible(), "seed %d, listening, %+v\n%s", seed, tuned, source)
			if heard = append(heard, listener.sum); !listener.forgets {
				statements = append(statements, listener.statements)
			}
		}
	}
	require.LessOrEqual(t, max(len(slices.Compact(heard)), len(slices.Compact(statements))), 1, "seed %d: listeners heard different runs\n%s", seed, source)
}

// checkSession goes on after a fault, as the prompt does, and so gets to every entry. It returns how many succeed.
func checkSession(t testing.TB, entries []string, seed uint64) (succeeded int) {
	model := [...]Model{modelFor(seed / 3), {ConcurrentReads: seed%4 > 0}, Models()[seed/3%14]}[seed%3]
	c := Config{Model: model.String(), Seed: seed, Procs: 3, Profile: seed%5 < 2, Limits: Limits{Work: mostWork}}
	session, plain, compiled := lang.NewSession(lang.Options{}), NewState(), NewState()
	for k, entry := range entries {
		p, err := session.Check(diag.NewFile("entry", entry))
		require.NoError(t, err, entry)
		c.State, c.Cores, c.tuning = plain, 1, plainTuning()
		want := observe(t, p, c)
		c.State, c.Cores, c.tuning = compiled, int(seed/3%3)+1, tuning{pageRows: 100, longRun: 8, bigTeam: 100, grain: 1, compile: always}
		got := observe(t, p, c)
		for v := range plain.vars {
			for state, o := range map[*State]*outcome{plain: &want, compiled: &got} {
				value, _ := state.Value(v)
				o.Outputs += fmt.Sprintln(v.Name, value.Fields)
			}
		}
		require.Equal(t, want.visible(), got.visible(), "seed %d, %s\n%s", seed, c.Model, strings.Join(entries[:k+1], "\n"))
		if want.fault == nil {
			session.Commit()
			succeeded++
		} else {
			session.Rollback()
		}
	}
	return succeeded
}

func plainTuning() tuning { return tuning{pageRows: 1, longRun: 1, bigTeam: 1, grain: 1, plain: true} }

func (o outcome) visible() outcome {
	if o.fault != nil && o.fault.Kind == diag.Limit {
		o.Error = o.fault.Message // it may point at any processor
	}
	o.fault = nil
	return o
}

// checkReference reports whether the run reached its end.
func checkReference(t testing.TB, source string, seed uint64) bool {
	p, model := compile(t, source), modelFor(seed)
	got := observe(t, p, Config{Model: model.String(), Winner: LastWriter, Limits: Limits{Work: mostWork}})
	if got.fault != nil && got.fault.Kind == diag.Limit {
		return false
	}
	want, fault := runReference(p, model)
	context := fmt.Sprintf("seed %d, %s: %s\n%s", seed, model, got.Error, source)
	if fault.kind != "" || got.fault != nil {
		require.NotNil(t, got.fault, "want %v; %s", fault, context)
		access, _ := got.fault.Details["access"].(string)
		actual := refFault{string(got.fault.Kind), access}
		require.Equal(t, fault, actual, context)
		require.Equal(t, want.report.Steps, got.Report.Steps, context)
		return false
	}
	got.Report.LostUpdate, got.Report.Model = LostUpdate{}, Model{}
	require.Equal(t, want.report, got.Report, context)
	require.Equal(t, want.outputs(p), got.Outputs, context)
	require.Equal(t, want.printed.String(), got.Printed, context)
	return true
}

func (r *reference) outputs(p *ir.Program) string {
	var outputs []Variable
	for _, v := range p.Outputs {
		d := r.globals[v]
		value := Value{Type: v.Type, Lens: d.lens, Fields: make([][]int64, len(v.Type.Fields))}
		for _, cell := range append(d.cells, d) {
			for field, word := range cell.fields {
				value.Fields[field] = append(value.Fields[field], word)
			}
		}
		outputs = append(outputs, Variable{v.Name, value})
	}
	return fmt.Sprint(outputs)
}

const (
	generated = 300
	mostWork  = 40_000 // a few programs run long, which the plain path and the reference cannot afford
)

func TestShortcutsChangeNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(generated) {
		checkShortcuts(t, generate(seed, true), seed)
	}
}

func TestShortcutsChangeNothingInOrderlyPrograms(t *testing.T) {
	t.Parallel()
	entries, succeeded := 0, 0
	for seed := range uint64(generated / 3) {
		checkShortcuts(t, orderly(seed), seed)
		entries, succeeded = entries+len(orderlyEntries(seed)), succeeded+checkSession(t, orderlyEntries(seed), seed)
	}
	require.Greater(t, succeeded, entries*2/3, "too many entries fail")
}

// Real programs reach sizes that generated ones do not.
func TestShortcutsChangeNothingInTheExamples(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../examples/*.pram")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		p, c := compile(t, string(source)), Config{Procs: 7, Cores: 2, Limits: Limits{Work: 3e6}, tuning: defaultTuning()}
		if slices.ContainsFunc(p.Params, func(v *ir.Var) bool { return v.Name == "n" }) {
			c.Values = map[string]Value{"n": Int(1024)}
		}
		c.tuning.compile = never
		want := observe(t, p, c)
		c.tuning.compile = always
		require.Equal(t, want.visible(), observe(t, p, c).visible(), path)
	}
}

// The arms of a small program end before a second core has woken, so this takes large ones.
func TestCoresThatShareArmsCountAsOneDoes(t *testing.T) {
	for name, n := range map[string]int64{
		"examples/merge_sort": 1 << 15, "bench/programs/filter_quicksort": 1 << 12, "bench/programs/fourier": 1 << 13, "bench/programs/block_product": 64,
		"bench/programs/merge_sort": 1 << 14, "bench/programs/three_way": 1 << 13,
	} {
		source, err := os.ReadFile("../" + name + ".pram")
		require.NoError(t, err)
		p, c := compile(t, string(source)), Config{Procs: 7, Cores: 4, Profile: true, Values: map[string]Value{"n": Int(n)}, tuning: defaultTuning()}
		c.tuning.compile = never
		want := observe(t, p, c)
		c.tuning.compile = always
		for range 3 {
			require.Equal(t, want, observe(t, p, c), name)
		}
	}
}

// Lock-step would give the same answers, so only this shows that compiled code has stopped getting through.
func TestCompiledCodeGetsThrough(t *testing.T) {
	t.Parallel()
	for name, n := range map[string]int64{
		"karatsuba": 64, "queens": 6, "block_quicksort": 4096, "walsh": 256, "bitonic": 256, "quicksort": 500, "sparse_rows": 100,
		"three_way": 500, "counting": 500, "scan_quicksort": 200, "subtrees": 300, "../../examples/strassen": 8,
	} {
		source, err := os.ReadFile("../bench/programs/" + name + ".pram")
		require.NoError(t, err)
		p, c := compile(t, string(source)), Config{Procs: 7, Cores: 2, Values: map[string]Value{"n": Int(n)}, tuning: plainTuning()}
		want := observe(t, p, c)
		c.tuning = tuning{pageRows: 100, longRun: 8, bigTeam: 100, grain: 1, compile: always}
		require.Equal(t, want, observe(t, p, c), name)
		m, err := New(p, c)
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		for stmt, candidate := range m.shortcuts.candidates {
			require.Zero(t, candidate.due, "%s, line %d", name, stmt.At.Line())
		}
	}
}

func TestGeneratedProgramsUseEveryOperation(t *testing.T) {
	var listings strings.Builder
	for seed := range uint64(generated / 3) {
		m, err := New(compile(t, orderly(seed)), Config{})
		require.NoError(t, err)
		listings.WriteString(m.code.String())
	}
	used := strings.Fields(strings.ReplaceAll(listings.String(), "!", ""))
	for op := range ir.Op(math.MaxUint8) {
		for _, kind := range []ir.Kind{ir.IntKind, ir.FloatKind} {
			if fn := arith.For(op, kind); fn != nil {
				require.True(t, slices.Contains(used, fn.Name), fn.Name)
			}
		}
	}
}

func TestEngineMatchesReference(t *testing.T) {
	t.Parallel()
	finished := 0
	for seed := range uint64(generated) {
		if checkReference(t, generate(seed, false), seed) {
			finished++
		}
	}
	require.Greater(t, finished, generated/4, "too few generated programs reach their end")
	require.Less(t, finished, generated*9/10, "too few generated programs fail")
}

func FuzzEngine(f *testing.F) {
	f.Add(uint64(generated))
	f.Add(uint64(563)) // two places lose updates in one step
	f.Fuzz(func(t *testing.T, seed uint64) {
		checkShortcuts(t, generate(seed, true), seed)
		checkReference(t, generate(seed, false), seed)
		checkShortcuts(t, orderly(seed), seed)
		checkSession(t, orderlyEntries(seed), seed)
		checkShortcuts(t, tallying(seed), seed)
		checkShortcuts(t, posting(seed), seed)
		checkShortcuts(t, lending(seed), seed)
		checkShortcuts(t, tying(seed), seed)
		checkTrace(t, narrow(seed), seed)
	})
}
