package netreport

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pram/emulate/topology"
	"pram/internal/files"
)

const maxPermutationFile = 32 << 20

// Questions are what is asked of a network, besides its facts. They are empty if not asked.
type Questions struct {
	Route, Disjoint string // two nodes, as in "0-13"
	Permutation     string
	Seed            uint64
}

// ReadFile replaces a permutation given as @FILE by the file's text, and lists what it read.
func (q *Questions) ReadFile() (paths []string, err error) {
	path, isFile := strings.CutPrefix(q.Permutation, "@")
	if !isFile {
		return nil, nil
	}
	text, err := files.ReadText(path, maxPermutationFile)
	q.Permutation = text + "\n" // an empty file is still a question
	return []string{path}, err
}

// Survey studies the named networks or, if there are none, every family that comes in that size.
func Survey(ctx context.Context, names []string, nodes int, fail []string, q Questions) ([]*Study, error) {
	if names = topology.SplitNames(strings.Join(names, ",")); len(names) == 0 {
		names = familiesOf(nodes)
	}
	var studies []*Study
	for _, name := range names {
		net, err := topology.New(name, nodes)
		if err != nil {
			return nil, err
		}
		if net, err = net.Fail(fail...); err != nil {
			return nil, err
		}
		study, err := newStudy(ctx, net, q)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		studies = append(studies, study)
	}
	return studies, nil
}

// familiesOf keeps them all for a size past the limit, so that the first one says so.
func familiesOf(nodes int) []string {
	return slices.DeleteFunc(topology.Families(), func(family string) bool {
		_, err := topology.New(family, nodes)
		return err != nil && nodes <= topology.MaxNodes
	})
}
