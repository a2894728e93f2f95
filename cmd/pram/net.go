package main

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"pram/emulate/topology"
	"pram/internal/files"
	"pram/internal/netreport"
	"pram/lang/diag"
)

const maxPermutationFile = 32 << 20

type netCmd struct {
	Names       []string `arg:"" optional:"" name:"network" help:"Networks such as ring, mesh:25x40 or kautz:3,6. Default: all."`
	Procs       count    `placeholder:"P" help:"The number of nodes."`
	Fail        []string `placeholder:"A-B" sep:"none" help:"Take out links, as in 0-1,5-6."`
	Route       string   `placeholder:"A-B" help:"Show the route from one node to another."`
	Disjoint    string   `placeholder:"A-B" help:"Show the most routes between two nodes that share no other."`
	Permutation string   `placeholder:"NAME" aliases:"permute" help:"Route shift[:K], reverse, transpose, shuffle, bit-reversal, random, a list such as 2,3,0,1, pairs such as 2-7,6-4, or @FILE."`
	Seed        count    `default:"1" help:"Picks the random permutation."`
	SVG         string   `name:"svg" placeholder:"FILE" predictor:"file" help:"Draw the network, with the routes or the load."`
	JSON        bool     `help:"Print one JSON object."`
}

func (*netCmd) Help() string {
	return `Examples:

	pram net ring mesh hypercube --procs 64
	pram net hypercube --disjoint 0-13 --svg cube.svg
	pram net omega:8 --permutation bit-reversal
	pram net mesh:4x4 --fail 1-2 --route 0-3

The networks are ` + strings.Join(topology.Families(), ", ") + "."
}

func (c *netCmd) Run(ctx context.Context, s *streams) error {
	questions := netreport.Questions{Route: c.Route, Disjoint: c.Disjoint, Permutation: c.Permutation, Seed: uint64(c.Seed)}
	var inputs []string
	if path, ok := strings.CutPrefix(c.Permutation, "@"); ok {
		text, err := files.ReadText(path, maxPermutationFile)
		if err != nil {
			return err
		}
		questions.Permutation, inputs = text+"\n", []string{path} // an empty file is still a question
	}
	studies, err := c.study(ctx, questions)
	if err != nil {
		return err
	}
	if c.SVG != "" {
		if len(studies) > 1 {
			return diag.Errorf(diag.Input, diag.Span{}, "--svg draws one network, not %d", len(studies))
		}
		if err := writeSVG(c.SVG, inputs, studies[0]); err != nil {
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

func (c *netCmd) study(ctx context.Context, questions netreport.Questions) ([]*netreport.Study, error) {
	var studies []*netreport.Study
	for _, name := range c.networks() {
		net, err := topology.New(name, int(c.Procs))
		if err != nil {
			return nil, err
		}
		if net, err = net.Fail(c.Fail...); err != nil {
			return nil, err
		}
		study, err := netreport.New(ctx, net, questions)
		if err != nil {
			return nil, err
		}
		studies = append(studies, study)
	}
	return studies, nil
}

// networks are those named, or else every family that comes in the size asked for.
func (c *netCmd) networks() []string {
	if names := topology.SplitNames(strings.Join(c.Names, ",")); len(names) > 0 {
		return names
	}
	return slices.DeleteFunc(topology.Families(), func(family string) bool {
		_, err := topology.New(family, int(c.Procs))
		return err != nil && c.Procs <= topology.MaxNodes
	})
}

func writeSVG(path string, inputs []string, picture interface{ Draw(io.Writer) error }) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".svg" && extension != "" {
		return diag.Errorf(diag.Input, diag.Span{}, "--svg writes SVG, but %q ends in %s", path, extension)
	}
	return files.Write(path, inputs, picture.Draw)
}
