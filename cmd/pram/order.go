package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// flagsLast moves the flags behind the other arguments. The parser ends a list of arguments at
// the first flag, but users mix them: `run a.pram n=8 --procs 4 k=2`.
func flagsLast(parser *kong.Kong, args []string) []string {
	call, err := kong.Trace(parser, args)
	if err != nil || call.Error == nil || slices.Contains(args, "--") {
		return args
	}
	valued := map[string]bool{}
	for _, flag := range call.Flags() {
		if !flag.IsBool() {
			valued["--"+flag.Name], valued["-"+string(flag.Short)] = true, true
		}
	}
	var plain, flags []string
	for k := 0; k < len(args); k++ {
		switch {
		case valued[args[k]] && k+1 < len(args):
			flags = append(flags, args[k], args[k+1])
			k++
		case strings.HasPrefix(args[k], "-") && args[k] != "-":
			flags = append(flags, args[k])
		default:
			plain = append(plain, args[k])
		}
	}
	return append(plain, flags...)
}
