package main

import (
	"bufio"

	"pram/emulate/embedding"
	"pram/emulate/topology"
	"pram/internal/netreport"
	"pram/internal/report"
)

type embedCmd struct {
	Guest string   `arg:"" predictor:"network" help:"The network to map, such as ring:8, mesh:4x8 or tree:15."`
	Host  string   `arg:"" predictor:"network" help:"The network to map it into. Without a size, the smallest that suits."`
	Procs positive `placeholder:"P" help:"The number of the guest's nodes."`
	SVG   string   `name:"svg" placeholder:"FILE" predictor:"file" help:"Draw the host with the guest on it."`
	JSON  bool     `help:"Write the report, or the error, as one JSON object."`
}

func (*embedCmd) Help() string {
	return `Examples:

	pram embed ring:8 hypercube --svg gray.svg
	pram embed hypercube mesh --procs 64
	pram embed tree:63 kautz:3,6`
}

func (c *embedCmd) Run(s *streams) error {
	guest, err := topology.New(c.Guest, int(c.Procs))
	if err != nil {
		return err
	}
	host, err := embedding.HostFor(guest, c.Host)
	if err != nil {
		return err
	}
	found, err := embedding.Embed(guest, host)
	if err != nil {
		return err
	}
	result := netreport.Embedding{Embedding: found}
	if c.SVG != "" {
		if err := netreport.WriteSVG(c.SVG, nil, result.Draw); err != nil {
			return err
		}
	}
	if c.JSON {
		return report.Encode(s.out, result)
	}
	out := bufio.NewWriter(s.out)
	result.Write(out)
	return out.Flush()
}
