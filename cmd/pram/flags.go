package main

import (
	"cmp"
	"slices"

	"pram"
	"pram/emulate/spmd"
	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/internal/values"
	"pram/machine"
)

// programArgs name a program and its data.
type programArgs struct {
	File   string   `arg:"" predictor:"program" help:"A .pram file, - for standard input, or the name of an example."`
	Values []string `arg:"" optional:"" name:"name=value" help:"A param or input: JSON, a power such as 2^20, or @FILE."`
	Input  string   `placeholder:"FILE" predictor:"file" help:"Read params and inputs from a JSON object."`

	Source sourceFlags `embed:""`

	opened []string
}

// job loads the program and its data, and shows the program's warnings.
func (a *programArgs) job(settings pram.Settings, s *streams) (pram.Job, error) {
	loader := a.Source.loader()
	program, err := loader.Load(a.File)
	if err != nil {
		return pram.Job{}, err
	}
	if len(program.Warnings) > 0 {
		report.Error(s.err, terminal.StyleFor(s.err), program.Warnings)
	}
	given, err := values.Read(program, a.Input, a.Values)
	a.opened = slices.Concat(loader.Opened, given.Files)
	return pram.Job{Program: program, Settings: settings, Values: given.Values, Notes: given.Notes}, cmp.Or(err, settings.CheckNetwork(program))
}

// files lists what job read, which the command must not overwrite.
func (a *programArgs) files() []string { return a.opened }

// sourceFlags limit the text of a program.
type sourceFlags struct {
	MaxSource  size     `group:"Limits" placeholder:"BYTES" help:"Source text, with its imports."`
	MaxNesting positive `group:"Limits" placeholder:"N" help:"Brackets and blocks inside each other."`
}

func (f sourceFlags) loader() *pram.Loader {
	return &pram.Loader{MaxSource: int(f.MaxSource), MaxNesting: int(f.MaxNesting)}
}

// settingFlags are all the flags that say how to run a program.
type settingFlags struct {
	Machine machineFlags `embed:""`
	Prices  priceFlags   `embed:""`
	Limits  limitFlags   `embed:""`
}

func (f settingFlags) settings() pram.Settings {
	s := pram.Defaults()
	f.Machine.apply(&s)
	f.Prices.apply(&s)
	f.Limits.apply(&s)
	return s
}

type machineFlags struct {
	Model   string   `group:"Machine" predictor:"model" placeholder:"MODEL" help:"erew, crew, ercw-POLICY or crcw-POLICY, instead of the program's own. A policy is common, arbitrary, priority, sum, max or min."`
	Machine string   `group:"Machine" predictor:"machine" placeholder:"NETWORK" help:"Run on a network, such as ring, mesh, torus:4x4x4 or hypercube, or on bsp or logp."`
	Procs   positive `group:"Machine" placeholder:"P" help:"Share the work among P processors, or nodes of the network."`
	Layout  string   `group:"Machine" predictor:"layout" placeholder:"LAYOUT" help:"Where cells live on the network: hash (default), cyclic, block or tiles."`
	Fail    []string `group:"Machine" sep:"none" placeholder:"A-B,..." help:"Take these links out of the network."`
	Seed    count    `group:"Machine" default:"1" placeholder:"S" help:"Fixes random inputs, arbitrary writes and the hash layout. Default: 1."`
}

func (f machineFlags) apply(s *pram.Settings) {
	s.Model, s.Machine, s.Procs, s.Layout, s.Fail, s.Seed = f.Model, pram.MachineNamed(f.Machine), int64(f.Procs), f.Layout, f.Fail, uint64(f.Seed)
	if f.Model != "" {
		s.ModelSetBy = "--model"
	}
}

// priceFlags are nil unless they are given.
type priceFlags struct {
	Tc        *decimal        `group:"Prices" placeholder:"1" help:"A unit of work in an spmd block."`
	Ts        *decimal        `group:"Prices" placeholder:"10" help:"Starting a message on a network."`
	Th        *decimal        `group:"Prices" placeholder:"1" help:"A hop of a message."`
	Tw        *decimal        `group:"Prices" placeholder:"1" help:"A word of a message: LogGP's G."`
	G         *decimal        `group:"Prices" placeholder:"1" help:"A word of a BSP superstep's h, or LogP's gap."`
	L         *decimal        `group:"Prices" placeholder:"10" help:"The barrier of a BSP superstep, or LogP's latency."`
	O         *decimal        `group:"Prices" placeholder:"1" help:"LogP's overhead of a send or a recv."`
	Switching *spmd.Switching `group:"Prices" placeholder:"cut" help:"cut (through) or store (and forward)."`
}

func (f priceFlags) apply(s *pram.Settings) {
	for name, price := range map[string]*decimal{"tc": f.Tc, "ts": f.Ts, "th": f.Th, "tw": f.Tw, "g": f.G, "l": f.L, "o": f.O} {
		s.Give(name, (*float64)(price))
	}
	if f.Switching != nil {
		s.Switching = f.Switching.String()
	}
}

type limitFlags struct {
	MaxSteps      positive `group:"Limits" placeholder:"N" help:"Steps."`
	MaxWork       positive `group:"Limits" placeholder:"N" help:"Work."`
	MaxEffort     positive `group:"Limits" placeholder:"N" help:"All that the simulator does, free statements too, in units of about a nanosecond."`
	MaxProcessors positive `group:"Limits" placeholder:"N" help:"Processors alive at once."`
	MaxMemory     size     `group:"Limits" placeholder:"BYTES" help:"Cells, frames and pending writes, such as 4GB."`
	MaxDepth      positive `group:"Limits" placeholder:"N" help:"Calls inside each other."`
	MaxPrint      size     `group:"Limits" placeholder:"BYTES" help:"Printed text."`
	MaxHops       positive `group:"Limits" placeholder:"N" help:"Hops of packets and messages."`
}

func (f limitFlags) apply(s *pram.Settings) {
	s.MaxHops = int64(f.MaxHops)
	s.Limits = machine.Limits{
		Steps: int64(f.MaxSteps), Work: int64(f.MaxWork), Effort: int64(f.MaxEffort), Processors: int64(f.MaxProcessors),
		Memory: int64(f.MaxMemory), Depth: int64(f.MaxDepth), Print: int64(f.MaxPrint),
	}
}

// AfterApply is called by the parser, so that the heap's limit follows the flag in every command.
func (f limitFlags) AfterApply() error { //nolint:unparam // the parser fixes the signature
	limitHeap(int64(f.MaxMemory))
	return nil
}
