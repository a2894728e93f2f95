// Package stdlib holds the library: modules written in pram, and their documentation.
package stdlib

import "embed"

// FS holds each module as NAME.pram.
//
//go:embed *.pram
var FS embed.FS
