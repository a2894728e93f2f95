// Package emulate lowers a PRAM onto a network, or onto a BSP machine.
//
// A Lowering listens to the steps of a machine and works out how long they would take on nodes that
// each own a share of the cells. It never touches a value, so the outputs are the PRAM's.
//
// The Layout says which node owns a cell. A node that stands in for several processors runs them in
// turns. In each turn, each array reference of the step is a round of packets: one trip for a write,
// and two for a read, there and back. Package router times a trip over a network, and on BSP a
// formula prices it. A ledger adds it all up for the Report.
//
// Programs that pass messages are timed by package spmd instead.
package emulate

import (
	"cmp"
	"errors"
	"math"
	"runtime"
	"strings"

	"pram/emulate/topology"
	"pram/lang/diag"
	"pram/machine"
)

// The machines that have no routes.
const (
	BSP  = "bsp"  // priced by supersteps
	LogP = "logp" // prices messages only, so no PRAM is lowered onto it
)

// DefaultMaxHops is generous because hops that cannot queue, as on a ring, are counted without
// being simulated. The machine's limit on effort is what bounds the time.
const DefaultMaxHops = 1_000_000_000_000

// Config chooses the machine to lower onto.
type Config struct {
	Machine string   // a name that topology.New accepts, or BSP
	Procs   int      // the nodes; 0 leaves it to the name, or the default
	Fail    []string // links to take out, as for topology.Network.Fail
	Layout  Layout
	Seed    uint64  // of the hash layout
	G, L    float64 // what BSP charges per packet and per superstep
	MaxHops int64   // 0 means DefaultMaxHops
	Cores   int     // 0 means all; reports never depend on it

	// Watch, if not nil, is told of every trip over a network, in order and on the machine's goroutine.
	Watch func(*Trip)
}

// Lowering is a machine.Network.
type Lowering struct {
	config  Config
	net     *topology.Network
	carrier carrier
	step    step
	ledger  ledger
}

// carrier moves a step's packets, and enters what that took in a ledger.
type carrier interface {
	carry(*step, *ledger) error
}

// New prepares to lower one run. Every error is a *diag.Error of kind input.
func New(c Config) (*Lowering, error) {
	c.MaxHops, c.Cores = cmp.Or(c.MaxHops, DefaultMaxHops), cmp.Or(c.Cores, runtime.GOMAXPROCS(0))
	build, newCarrier := newNetwork, newTrips
	if strings.EqualFold(strings.TrimSpace(c.Machine), BSP) {
		build, newCarrier = newBSPNetwork, newSupersteps
	}
	net, err := build(c)
	if err != nil {
		return nil, err
	}
	l := &Lowering{config: c, net: net, carrier: newCarrier(c, net)}
	l.step.placement = placement{layout: c.Layout, nodes: int64(net.Nodes()), seed: mix(c.Seed)}
	if c.Layout == Tiles {
		if net.Family != "mesh" && net.Family != "torus" || len(net.Shape) != 2 {
			return nil, diag.Misuse("the tiles layout needs a mesh or torus of rows and columns").Hint("choose one, or the block layout")
		}
		l.step.placement.rows, l.step.placement.columns = int64(net.Shape[0]), int64(net.Shape[1])
	}
	return l, nil
}

func newNetwork(c Config) (*topology.Network, error) {
	net, err := topology.New(c.Machine, c.Procs)
	if err != nil {
		return nil, MentionMachines(err)
	}
	return net.Fail(c.Fail...)
}

// MentionMachines adds the machines that are no networks to an error about an unknown network.
func MentionMachines(err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && errors.Is(err, topology.ErrUnknown) {
		fault.Note("there are also the machines %s and %s", BSP, LogP)
	}
	return err
}

func newBSPNetwork(c Config) (*topology.Network, error) {
	if strings.Join(c.Fail, "") != "" {
		return nil, diag.Misuse("a BSP machine has no links that could fail").Hint("let none fail, or choose a network").About("fail")
	}
	if !(c.G >= 0 && c.L >= 0) || math.IsInf(c.G+c.L, 0) {
		return nil, diag.Misuse("g and l must be finite, and not negative")
	}
	net, err := topology.New("complete", c.Procs)
	if err != nil {
		return nil, diag.Misuse("a BSP machine has from 1 to %d nodes, not %d", topology.MaxNodes, c.Procs)
	}
	return net, nil
}

// Network is what the packets travel on. A BSP machine is linked like a complete network.
func (l *Lowering) Network() *topology.Network { return l.net }

// Nodes is how many the network has.
func (l *Lowering) Nodes() int { return l.net.Nodes() }

// Layout is nil under Hash, where processors have no fixed place.
func (l *Lowering) Layout() machine.Layout {
	if l.config.Layout == Hash {
		return nil
	}
	return l.step.placement
}

// Mark returns what takes the totals back to what they are now. It is nil if trips are watched.
func (l *Lowering) Mark() (rewind func()) {
	if l.config.Watch != nil {
		return nil
	}
	saved := l.ledger.clone()
	return func() { l.ledger = saved.clone() }
}

// Step lowers one step of the PRAM. Steps that fail, or run inside an spmd block, are not lowered.
func (l *Lowering) Step(s *machine.Step) error {
	if s.Node >= 0 || s.Fault != nil {
		return nil
	}
	defer l.step.close()
	if err := l.step.open(s); err != nil {
		return err
	}
	l.ledger.enterTurns(&l.step)
	if len(s.Accesses) == 0 {
		return nil
	}
	return l.carrier.carry(&l.step, &l.ledger)
}
