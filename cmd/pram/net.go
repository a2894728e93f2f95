package main

import (
	"bufio"
	"strings"

	"pram/emulate/topology"
	"pram/internal/netreport"
	"pram/lang/diag"
)

type netCmd struct {
	Names       []string `arg:"" optional:"" name:"network" predictor:"network" help:"Networks such as ring, mesh:25x40 or kautz:3,6. Default: all."`
	Procs       positive `placeholder:"P" help:"The number of nodes."`
	Fail        []string `placeholder:"A-B,..." sep:"none" help:"Take out links, as in 0-1,5-6."`
	Route       string   `placeholder:"A-B" help:"Show the route from one node to another."`
	Disjoint    string   `placeholder:"A-B" help:"Show the most routes between two nodes that share no other."`
	Permutation string   `placeholder:"NAME" aliases:"permute" help:"Route shift[:K], reverse, transpose, shuffle, bit-reversal, random, a list such as 2,3,0,1, pairs such as 2-7,6-4, or @FILE."`
	Seed        count    `default:"1" placeholder:"S" help:"Picks the random permutation. Default: 1."`
	SVG         string   `name:"svg" placeholder:"FILE" predictor:"file" help:"Draw the network, with the routes or the load."`
	JSON        bool     `help:"Write the report, or the error, as one JSON object."`
}

func (*netCmd) Help() string {
	return `Examples:

	pram net ring mesh hypercube --procs 64
	pram net hypercube --disjoint 0-13 --svg cube.svg
	pram net omega:8 --permutation bit-reversal
	pram net mesh:4x4 --fail 1-2 --route 0-3

The networks are ` + strings.Join(topology.Families(), ", ") + "."
}

func (c *netCmd) Run(s *streams) error {
	questions := netreport.Questions{Route: c.Route, Disjoint: c.Disjoint, Permutation: c.Permutation, Seed: uint64(c.Seed)}
	inputs, err := questions.ReadFile()
	if err != nil {
		return err
	}
	studies, err := netreport.Survey(interruptible(), c.Names, int(c.Procs), c.Fail, questions)
	if err != nil {
		return err
	}
	if c.SVG != "" {
		if len(studies) > 1 {
			return diag.Misuse("--svg draws one network, not %d", len(studies))
		}
		if err := netreport.WriteSVG(c.SVG, inputs, studies[0].Draw); err != nil {
			return err
		}
	}
	if c.JSON {
		return netreport.WriteJSON(s.out, studies)
	}
	out := bufio.NewWriter(s.out)
	netreport.Write(out, studies)
	return out.Flush()
}
